#include "lib/base/ranges.h"

#include "lib/base/bytes.h"

static uint64_t page_below(uint64_t address)
{
    return address - address % PAGE_SIZE;
}

static uint64_t page_above(uint64_t address)
{
    return page_below(MIN(address, UINT64_MAX - PAGE_SIZE) + PAGE_SIZE - 1);
}

static void insert(struct ranges *set, struct range range)
{
    if (range.start >= range.end || set->count == COUNT_OF(set->range))
        return;
    unsigned place = set->count++;
    for (; place && set->range[place - 1].start > range.start; place--)
        set->range[place] = set->range[place - 1];
    set->range[place] = range;
}

void ranges_add(struct ranges *set, struct range range)
{
    range = (struct range){page_above(range.start), page_below(range.end)};
    ranges_remove(set, range);
    insert(set, range);
}

void ranges_remove(struct ranges *set, struct range range)
{
    if (range.start >= range.end)
        return;
    range = (struct range){page_below(range.start), page_above(range.end)};
    for (unsigned i = set->count; i--;) {
        struct range old = set->range[i];
        if (old.end <= range.start || old.start >= range.end)
            continue;
        memmove(&set->range[i], &set->range[i + 1], (--set->count - i) * sizeof old);
        insert(set, (struct range){range.end, old.end});
        insert(set, (struct range){old.start, range.start});
    }
}

bool ranges_take(struct ranges *set, size_t size, uint64_t *start)
{
    for (struct range *range = set->range; range < set->range + set->count; range++) {
        if (range->end - range->start >= size) {
            *start = range->start;
            range->start += page_above(size);
            return true;
        }
    }
    return false;
}

uint64_t ranges_size(const struct ranges *set)
{
    uint64_t size = 0;
    for (unsigned i = 0; i < set->count; i++)
        size += set->range[i].end - set->range[i].start;
    return size;
}
