/* Free memory is a few ranges, and taking some moves the start of the lowest one that is large
 * enough. Giving everything back is then a matter of restoring those starts. */
#include "kernel/base/memory.h"

#include "kernel/base/layout.h"
#include "kernel/base/multiboot.h"
#include "lib/base/bytes.h"
#include "lib/base/ranges.h"

/* Some firmware goes on using the first 64 KiB, whatever its map says. */
#define FIRMWARE_SCRATCH 0x10000

static struct ranges free_memory, kept;
static uintptr_t end_of_memory;

/* Where entries overlap, the one that reserves wins. */
void memory_init(const struct boot_info *boot)
{
    for (unsigned i = 0; i < boot->memory_count; i++)
        if (boot->memory[i].usable)
            ranges_add(&free_memory, boot->memory[i].range);
    ranges_remove(&free_memory, (struct range){DIRECT_MAP_SIZE, UINT64_MAX});
    if (free_memory.count)
        end_of_memory = (uintptr_t)free_memory.range[free_memory.count - 1].end;

    for (unsigned i = 0; i < boot->memory_count; i++)
        if (!boot->memory[i].usable)
            ranges_remove(&free_memory, boot->memory[i].range);
    ranges_remove(&free_memory, (struct range){0, FIRMWARE_SCRATCH});
    ranges_remove(&free_memory,
                  (struct range){physical_address(text_start), physical_address(bss_end)});
    ranges_remove(&free_memory, boot->module);
    ranges_remove(&free_memory, boot->framebuffer);
}

uintptr_t memory_end(void)
{
    return end_of_memory;
}

void *memory_take_dirty(size_t size)
{
    uint64_t start;
    return ranges_take(&free_memory, size, &start) ? direct_map(start) : NULL;
}

void *memory_take(size_t size)
{
    void *pages = memory_take_dirty(size);
    return pages ? memset(pages, 0, align_up(size, PAGE_SIZE)) : NULL;
}

size_t memory_free_bytes(void)
{
    return (size_t)ranges_size(&free_memory);
}

void memory_keep(void)
{
    kept = free_memory;
}

void memory_release(void)
{
    free_memory = kept;
}
