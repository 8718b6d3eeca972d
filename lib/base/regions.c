/* Every change has three steps: cut the regions at both ends of the range, work on the whole rows
 * between the cuts, and join the neighbours that have become alike. */
#include "lib/base/regions.h"

#define MOST_ROWS_ADDED 2 /* by a change in the middle of one region */

/* The index of the first region that ends above `address`. */
static size_t index_from(const struct regions *regions, word_t address)
{
    return FIRST_WHERE(i, (uint32_t)regions->count, regions->rows[i].end > address);
}

const struct region *regions_at(const struct regions *regions, word_t address)
{
    size_t i = index_from(regions, address);
    return i < regions->count && regions->rows[i].start <= address ? &regions->rows[i] : NULL;
}

bool regions_are_free(const struct regions *regions, word_t start, word_t end)
{
    size_t i = index_from(regions, start);
    return i == regions->count || regions->rows[i].start >= end;
}

bool regions_cover(const struct regions *regions, word_t start, word_t end)
{
    while (start < end) {
        const struct region *region = regions_at(regions, start);
        if (!region)
            return false;
        start = region->end;
    }
    return true;
}

word_t regions_find_room(const struct regions *regions, size_t size, word_t low, word_t high)
{
    for (size_t i = regions->count; i-- > 0;) {
        const struct region *row = &regions->rows[i];
        if (row->end <= high && high - row->end >= size)
            break;
        high = MIN(high, row->start);
    }
    return high >= low && high - low >= size ? high - size : 0;
}

/* Moves the rows from `from` on, so that they begin at `to`. */
static void shift(struct regions *regions, size_t from, size_t to)
{
    memmove(&regions->rows[to], &regions->rows[from],
            (regions->count - from) * sizeof *regions->rows);
    regions->count = regions->count - from + to;
}

/* Makes sure that no region spans `address`. Returns the index of the first one from there up. */
static size_t cut(struct regions *regions, word_t address)
{
    size_t i = index_from(regions, address);
    if (i == regions->count || regions->rows[i].start >= address)
        return i;
    shift(regions, i, i + 1);
    struct region *below = &regions->rows[i];
    struct region *above = below + 1;
    below->end = above->start = address;
    below->contents.size = MIN(below->contents.size, address - below->start);
    above->contents.size -= below->contents.size;
    if (above->contents.size > 0)
        above->contents.data += below->contents.size;
    return i + 1;
}

/* Joins row `i` to the one before, if it only continues that with zeros. */
static void join(struct regions *regions, size_t i)
{
    if (i == 0 || i >= regions->count)
        return;
    struct region *below = &regions->rows[i - 1];
    const struct region *above = below + 1;
    if (below->end == above->start && below->access == above->access &&
        below->name == above->name && above->contents.size == 0) {
        below->end = above->end;
        shift(regions, i + 1, i);
    }
}

bool regions_add(struct regions *regions, struct region region)
{
    if (regions->count + MOST_ROWS_ADDED > regions->capacity)
        return false;
    size_t first = cut(regions, region.start);
    shift(regions, cut(regions, region.end), first + 1);
    region.contents.size = MIN(region.contents.size, region.end - region.start);
    regions->rows[first] = region;
    join(regions, first + 1);
    join(regions, first);
    return true;
}

static bool needs_cut(const struct regions *regions, word_t address)
{
    const struct region *region = regions_at(regions, address);
    return region && region->start < address;
}

/* Whole regions can be removed even from a full table, or it would stay full. */
static bool can_cut(const struct regions *regions, word_t start, word_t end)
{
    return regions->count + needs_cut(regions, start) + needs_cut(regions, end) <=
           regions->capacity;
}

bool regions_remove(struct regions *regions, word_t start, word_t end)
{
    if (!can_cut(regions, start, end))
        return false;
    size_t first = cut(regions, start);
    shift(regions, cut(regions, end), first);
    return true;
}

bool regions_protect(struct regions *regions, word_t start, word_t end, unsigned access)
{
    if (!can_cut(regions, start, end))
        return false;
    size_t first = cut(regions, start);
    size_t after = cut(regions, end);
    for (size_t i = first; i < after; i++)
        regions->rows[i].access = access;
    for (size_t i = after + 1; i-- > first;)
        join(regions, i);
    return true;
}
