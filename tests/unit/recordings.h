/* Real recordings, made by the kernel: mk/test.mk lists them. A test that includes this file is
 * built and run once for each word size. */
#pragma once

#include "lib/record/recording.h"

struct saved {
    struct bytes map, parcel;
};

/* The bytes of a lab's or a program's recording, by its name without folder and suffix. They last
 * until forget_recordings. */
struct saved saved_recording(const char *name);

/* The same, replayed and checked. */
struct recording *real_recording(const char *name);

/* Calls `visit` with each one's name. */
void each_recording(void (*visit)(const char *name));

/* Memory that lasts as long, for recording_load. After `takes_left` pieces it has no more. */
void *take_for_test(size_t size);
extern size_t takes_left;

/* A cmocka teardown. */
int forget_recordings(void **state);
