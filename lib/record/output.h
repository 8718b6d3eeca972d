/* What a program wrote to standard output and standard error, and the system calls that it was
 * refused, each with the step that did it. The room for them is set aside first, so they are kept
 * even after the recording has run out of memory. */
#pragma once

#include "lib/base/arena.h"

#define OUTPUT_LIMIT  (4u << 20)
#define REFUSAL_LIMIT 16u

struct output_piece {
    uint32_t stamp;      /* the first state after it was written */
    uint32_t start, end; /* in the output's bytes */
    int descriptor;
};

struct refusal {
    uint32_t stamp;
    word_t number;
    const char *name; /* may be NULL */
};

struct output {
    char *bytes;
    uint32_t size, capacity;
    uint64_t dropped; /* bytes past the capacity */
    struct output_piece *pieces;
    uint32_t piece_count, piece_capacity;
    struct refusal refusals[REFUSAL_LIMIT]; /* the first of each system call */
    uint32_t refusal_count;
};

/* False when memory has run out. */
bool output_init(struct output *output, struct arena *arena, uint32_t capacity);

void output_add(struct output *output, uint32_t stamp, int descriptor, const char *bytes,
                size_t size);
void output_add_refusal(struct output *output, struct refusal refusal);
