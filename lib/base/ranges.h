/* A set of whole pages of physical memory, as ranges in rising order. When in doubt it leaves a
 * page out: one that is only partly there, or one for whose range it has no room. */
#pragma once

#include "lib/base/machine.h"

/* From `start` up to but not including `end`. */
struct range {
    uint64_t start, end;
};

struct ranges {
    struct range range[64];
    unsigned count;
};

void ranges_add(struct ranges *set, struct range range);
void ranges_remove(struct ranges *set, struct range range);

/* Removes the lowest run of pages that holds `size` bytes. False if there is none. */
bool ranges_take(struct ranges *set, size_t size, uint64_t *start);

uint64_t ranges_size(const struct ranges *set);
