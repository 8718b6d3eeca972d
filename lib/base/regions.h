/* The plan of an address space: which addresses exist, what they hold at first, and how they may
 * be used. Regions are kept sorted and never overlap. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/base/machine.h"

struct region {
    word_t start, end; /* `end` is not included */
    unsigned access;
    const char *name;
    struct bytes contents; /* from `start`; zeros follow */
};

/* The caller provides `rows` and `capacity`. */
struct regions {
    struct region *rows;
    size_t count, capacity;
};

/* The region that holds `address`, or NULL. It is valid until the next change. */
const struct region *regions_at(const struct regions *regions, word_t address);

/* Whether no address in [start, end) is in a region. */
bool regions_are_free(const struct regions *regions, word_t start, word_t end);

/* Whether every address in [start, end) is. */
bool regions_cover(const struct regions *regions, word_t start, word_t end);

/* The highest start of `size` free bytes inside [low, high), or 0. */
word_t regions_find_room(const struct regions *regions, size_t size, word_t low, word_t high);

/* Each of these takes a range that is not empty. It returns false, and changes nothing, when the
 * table is too full. An added region replaces whatever was in its place. */
bool regions_add(struct regions *regions, struct region region);
bool regions_remove(struct regions *regions, word_t start, word_t end);
bool regions_protect(struct regions *regions, word_t start, word_t end, unsigned access);
