/* One walker for three kinds of page tables: two levels of 4-byte entries on an old i386, three
 * levels of 8-byte entries with PAE, and four on x86-64. Level 0 maps pages; an entry at level 1
 * may map a large page instead of a table. */
#include "kernel/cpu/paging.h"

#include "kernel/base/memory.h"
#include "kernel/cpu/arch.h"
#include "kernel/cpu/cpu.h"

enum { PAGE_BITS = 12, PAE_LEVELS = 3 };

static _Alignas(PAGE_SIZE) uint32_t paging_root[PAGE_SIZE / sizeof(uint32_t)];

/* The three kinds of page tables differ only in these numbers. */
static struct {
    unsigned levels;
    unsigned index_bits; /* 10 for entries of 4 bytes, 9 for entries of 8 */
} format;

static uint64_t no_execute; /* 0 where the CPU would take the bit for an error */
static uintptr_t window_used;
static char *lazy_memory;

static bool has_wide_entries(void)
{
    return format.index_bits == 9;
}

static uintptr_t bytes_mapped_at(unsigned level)
{
    return (uintptr_t)PAGE_SIZE << level * format.index_bits;
}

static page_entry *entry_in(page_entry *table, unsigned level, uintptr_t address)
{
    size_t index = address >> (PAGE_BITS + level * format.index_bits);
    index &= (1u << format.index_bits) - 1;
    return table + (has_wide_entries() ? 2 * index : index);
}

static uint64_t read_entry(page_entry *entry)
{
    return entry[0] | (has_wide_entries() ? (uint64_t)entry[1] << 32 : 0);
}

/* The present bit goes last, so that the CPU never sees half an entry. */
static void write_entry(page_entry *entry, uint64_t value)
{
    entry[0] = 0;
    if (has_wide_entries())
        entry[1] = (uint32_t)(value >> 32);
    entry[0] = (uint32_t)value;
}

static void forget_all_translations(void)
{
    write_register(cr3, read_register(cr3));
}

/* A table allows everything, and leaves the decision to the page's own entry. PAE's four top
 * entries are special: they have no permission bits, and the CPU reads them only with CR3. */
static bool add_table(page_entry *entry, unsigned level)
{
    void *table = memory_take(PAGE_SIZE);
    if (!table)
        return false;
    bool pae_top = format.levels == PAE_LEVELS && level == PAE_LEVELS - 1;
    write_entry(entry, physical_address(table) | ENTRY_PRESENT |
                           (pae_top ? 0 : ENTRY_WRITABLE | ENTRY_USER));
    if (pae_top)
        forget_all_translations();
    return true;
}

/* The entry for `address` at level `goal`. NULL if a table is missing and is not, or cannot be,
 * created. */
static page_entry *walk(uintptr_t address, unsigned goal, bool create)
{
    page_entry *table = paging_root;
    for (unsigned level = format.levels - 1; level > goal; level--) {
        page_entry *entry = entry_in(table, level, address);
        if (!(*entry & ENTRY_PRESENT) && !(create && add_table(entry, level)))
            return NULL;
        table = direct_map(read_entry(entry) & ENTRY_ADDRESS);
    }
    return entry_in(table, goal, address);
}

page_entry *paging_map(uintptr_t address, void *page, unsigned access)
{
    page_entry *entry = walk(address, 0, true);
    if (!entry)
        return NULL;
    bool was_present = *entry & ENTRY_PRESENT;
    write_entry(entry, physical_address(page) | ENTRY_PRESENT | (access ? ENTRY_USER : 0) |
                           (access & PAGE_WRITE ? ENTRY_WRITABLE : 0) |
                           (access & PAGE_EXECUTE ? 0 : no_execute));
    if (was_present)
        forget_translation(address);
    return entry;
}

void paging_unmap(uintptr_t address)
{
    page_entry *entry = walk(address, 0, false);
    if (entry) {
        write_entry(entry, 0);
        forget_translation(address);
    }
}

void *paging_lookup(uintptr_t address)
{
    page_entry *entry = address < STACK_TOP ? walk(address, 0, false) : NULL;
    return entry && *entry & ENTRY_PRESENT ? direct_map(read_entry(entry) & ENTRY_ADDRESS) : NULL;
}

page_entry *paging_entry(uintptr_t address)
{
    return walk(address, 0, false);
}

void paging_bar(page_entry *entry, uintptr_t address)
{
    if (no_execute)
        entry[1] |= ENTRY_NO_EXECUTE >> 32;
    else
        entry[0] &= ~ENTRY_USER;
    forget_translation(address);
}

void paging_unbar(page_entry *entry)
{
    if (no_execute)
        entry[1] &= ~(ENTRY_NO_EXECUTE >> 32);
    else
        entry[0] |= ENTRY_USER;
}

void paging_clean(page_entry *entry, uintptr_t address)
{
    *entry &= ~PAGE_ENTRY_DIRTY;
    forget_translation(address);
}

void paging_mark_dirty(uintptr_t address)
{
    *walk(address, 1, false) |= ENTRY_ACCESSED;
    *walk(address, 0, false) |= PAGE_ENTRY_DIRTY;
}

/* The CPU marks a table's entry as accessed on its way to setting a dirty bit in that table. It
 * goes that way again once any translation has been dropped. */
static void visit_dirty(page_entry *table, unsigned level, uintptr_t address, page_visitor *visit)
{
    unsigned step = has_wide_entries() ? 2 : 1;
    for (page_entry *entry = table;
         entry < table + PAGE_SIZE / sizeof *entry && address < STACK_TOP;
         entry += step, address += bytes_mapped_at(level)) {
        uint32_t mark = level == 0 ? PAGE_ENTRY_DIRTY : level == 1 ? ENTRY_ACCESSED : ENTRY_PRESENT;
        if (!(*entry & mark))
            continue;
        void *below = direct_map(read_entry(entry) & ENTRY_ADDRESS);
        if (level <= 1) {
            *entry &= ~mark;
            forget_translation(address);
        }
        if (level == 0)
            visit(address, below);
        else
            visit_dirty(below, level - 1, address, visit);
    }
}

void paging_visit_dirty(page_visitor *visit)
{
    visit_dirty(paging_root, format.levels - 1, 0, visit);
}

void paging_clear_user(void)
{
    unsigned top = format.levels - 1;
    for (uintptr_t address = 0; address < STACK_TOP; address += bytes_mapped_at(top))
        write_entry(entry_in(paging_root, top, address), 0);
    forget_all_translations();
}

uint64_t paging_physical(const volatile void *address)
{
    unsigned level = *walk((uintptr_t)address, 1, false) & ENTRY_LARGE ? 1 : 0;
    uint64_t page = read_entry(walk((uintptr_t)address, level, false)) & ENTRY_ADDRESS;
    return page + (uintptr_t)address % bytes_mapped_at(level);
}

/* Maps kernel memory with the pages of `level`. */
static bool map_range(uintptr_t address, uint64_t physical, size_t size, unsigned level,
                      uint64_t bits)
{
    for (size_t done = 0; done < size; done += bytes_mapped_at(level)) {
        page_entry *entry = walk(address + done, level, true);
        if (!entry)
            return false;
        write_entry(entry, (physical + done) | bits | ENTRY_PRESENT | (level ? ENTRY_LARGE : 0));
    }
    return true;
}

void *paging_map_device(uint64_t physical, size_t size, uint64_t bits)
{
    size_t offset = physical % PAGE_SIZE;
    bool reachable = has_wide_entries() || physical + size <= 1ull << 32;
    if (!reachable || size > WINDOW_SIZE || offset + size > WINDOW_SIZE - window_used)
        return NULL;
    uintptr_t address = WINDOW + window_used;
    window_used += align_up(offset + size, PAGE_SIZE);
    bits |= ENTRY_WRITABLE | no_execute;
    bool mapped = map_range(address, physical - offset, offset + size, 0, bits);
    return mapped ? (void *)(address + offset) : NULL;
}

void *paging_map_physical(uint64_t physical, size_t size)
{
    return physical + size <= memory_end ? direct_map(physical)
                                         : paging_map_device(physical, size, 0);
}

static void protect(const char *start, const char *end, uint64_t bits)
{
    map_range((uintptr_t)start, physical_address(start), (size_t)(end - start), 0, bits);
}

/* Low memory has small pages: the kernel's sections differ in their rights, and the firmware gives
 * parts of the first megabyte different cache types, which one page must not span. Nor may memory
 * be mapped with two cache types at once, so the framebuffer is left to paging_map_device. */
static void map_memory(struct range framebuffer, uint64_t bits)
{
    uintptr_t large = bytes_mapped_at(1), low = align_up(physical_address(bss_end), large);
    for (uintptr_t at = 0, size; at < MAX(memory_end, low); at += size) {
        bool is_behind = at >= framebuffer.end;
        bool is_large =
            at >= low && at % large == 0 && (is_behind || at + large <= framebuffer.start);
        size = is_large ? large : PAGE_SIZE;
        if (is_behind || at + size <= framebuffer.start)
            map_range(DIRECT_MAP + at, at, size, is_large, bits);
    }
}

/* Its memory and its tables are set aside now, since memory_release would take them away again. */
static void reserve_lazy_bss(void)
{
    lazy_memory = memory_take_dirty((size_t)(lazy_end - lazy_start));
    for (const char *at = lazy_start; at < lazy_end; at += bytes_mapped_at(1))
        walk((uintptr_t)at, 0, true);
}

bool paging_supply_lazy(uintptr_t address)
{
    size_t offset = align_down(address, PAGE_SIZE) - (uintptr_t)lazy_start;
    if (!lazy_memory || offset >= (size_t)(lazy_end - lazy_start) ||
        *paging_entry(address) & ENTRY_PRESENT)
        return false;
    void *page = memset(lazy_memory + offset, 0, PAGE_SIZE);
    return map_range(address, physical_address(page), PAGE_SIZE, 0, ENTRY_WRITABLE | no_execute);
}

void paging_init(struct range framebuffer)
{
    bool has_pae = cpu_wants_pae();
    format.levels = WORD == 8 ? 4 : has_pae ? PAE_LEVELS : 2;
    format.index_bits = has_pae ? 9 : 10;
    no_execute = cpu_has_nx(NULL) ? ENTRY_NO_EXECUTE : 0;

    uint64_t data = ENTRY_WRITABLE | no_execute;
    map_memory(framebuffer, data);
    protect(text_start, text_end, 0);
    protect(rodata_start, rodata_end, no_execute);
    protect(data_start, bss_end, data);
    paging_unmap((uintptr_t)kernel_stack_guard);
    reserve_lazy_bss();
    arch_start_paging(paging_root);
}
