/* Physical memory only comes back when a run ends, so the pages that a program frees wait here, in
 * a list that runs through their first words. */
#include "kernel/process/pool.h"

#include "kernel/base/memory.h"

#define SHARE_DIVISOR 2

static size_t share, used, freed_count; /* in pages */
static void *freed;

size_t pool_reset(void)
{
    share = memory_free_bytes() / SHARE_DIVISOR / PAGE_SIZE;
    used = freed_count = 0;
    freed = NULL;
    return share;
}

size_t pool_promised_bytes(void)
{
    return (share - MIN(used + freed_count, share)) * PAGE_SIZE;
}

void *pool_take(void)
{
    if (used >= share)
        return NULL;
    void *page = freed;
    if (page) {
        freed = *(void **)page;
        freed_count--;
    } else {
        page = memory_take_dirty(PAGE_SIZE);
    }
    used += page != NULL;
    return page;
}

void pool_give_back(void *page)
{
    *(void **)page = freed;
    freed = page;
    freed_count++;
    used--;
}

page_entry *pool_map(uintptr_t address, void *page, unsigned access)
{
    size_t before = memory_free_bytes();
    page_entry *entry = paging_map(address, page, access);
    used += (before - memory_free_bytes()) / PAGE_SIZE;
    return entry;
}
