/* A parcel as a checked recording, within what the run has left of its time. Like lib/, this is
 * built once for each word size. */
#pragma once

#include "lib/format/protocol.h"
#include "lib/record/recording.h"
#include "tools/base/error.h"

/* The name by which the rest of the command calls this build's function: see mk/tools.mk. */
#if WORD_BITS == 32
#define SIZED(name) name##_32
#else
#define SIZED(name) name##_64
#endif

/* Takes one parcel off the front of `parcels`. The recording lasts until the next call. NULL on
 * failure. */
struct recording *load_recording(GBytes *map, struct bytes *parcels, struct run_time time,
                                 GError **error);

/* Whether the latest one ran out of memory, and `ulimit -v` is to blame. */
bool load_is_short_of_memory(void);
