/* What a program wrote to standard output and standard error, and the system calls that it was
 * refused, each with the step that did it. The room for them is set aside first, so they are kept
 * even after the recording has run out of memory. */
#pragma once

#include "lib/format/parcel.h"

#define OUTPUT_LIMIT      (4u << 20)
#define REFUSAL_LIMIT     20u
#define MISSED_FILE_LIMIT 4u /* of those */

struct output {
    char *bytes;
    uint32_t size, capacity;
    uint64_t dropped; /* bytes past the capacity */
    struct output_piece *pieces;
    uint32_t piece_count, piece_capacity;
    struct refusal refusals[REFUSAL_LIMIT]; /* the first of each system call and file */
    uint32_t refusal_count;
};

/* `room` has OUTPUT_ROOM(capacity) bytes. */
#define OUTPUT_ROOM(capacity) (2 * (capacity))
void output_init(struct output *output, void *room, uint32_t capacity);

void output_add(struct output *output, uint32_t stamp, int descriptor, const char *bytes,
                size_t size);
void output_add_refusal(struct output *output, struct refusal refusal);

void output_pack(const struct output *output, struct parcel *parcel);

/* The output stays in the parcel, and nothing can be added to it. */
void output_unpack(struct output *output, const struct parcel *parcel);
