/* Reading the segments back from the GDT that the CPU is using. */
#pragma once

#include "lib/base/machine.h"

struct segment {
    unsigned selector, ring;
    uintptr_t base;
    uint32_t limit;   /* the offset of its last byte */
    const char *kind; /* "32-bit code", "data", "task state" */
};

/* Moves to the next segment that is present; start with a zeroed one. False after the last. */
bool segment_next(struct segment *segment);
