/* Page tables. There is one address space: the program below STACK_TOP, the kernel above it. */
#pragma once

#include "kernel/base/multiboot.h"
#include "lib/base/machine.h"

enum { PAGE_READ = 1, PAGE_WRITE = 2, PAGE_EXECUTE = 4 }; /* the same bits as mmap's PROT_ */

/* A page-table entry's low half, which is alike in every paging mode. */
typedef volatile uint32_t page_entry;
#define PAGE_ENTRY_DIRTY (1u << 6)

/* Maps `page`, from memory.h, at the program's `address`, clean, in place of whatever was there.
 * With no `access` at all, ring 3 cannot touch it. Returns its entry, which stays put until
 * paging_clear_user, or NULL when there is no memory for a table. */
page_entry *paging_map(uintptr_t address, void *page, unsigned access);
void paging_unmap(uintptr_t address);

/* The page mapped at the program's `address`, as the kernel sees it, or NULL. */
void *paging_lookup(uintptr_t address);

/* The entry of a page that is mapped. */
page_entry *paging_entry(uintptr_t address);

/* Makes running the page at `address` fault; on a CPU without NX, any use of it by ring 3. Such a
 * fault drops the old translation, so its handler can undo this by the entry alone. */
void paging_bar(page_entry *entry, uintptr_t address);
void paging_unbar(page_entry *entry);

/* Clears an entry's dirty bit, so that the next write to `address` sets it again. */
void paging_clean(page_entry *entry, uintptr_t address);

/* Sets that bit for a write of the kernel's, which goes through another address. */
void paging_mark_dirty(uintptr_t address);

typedef void page_visitor(uintptr_t address, const uint8_t *bytes);

/* Cleans and visits each dirty page of the program. It passes over tables that were not used. */
void paging_visit_dirty(page_visitor *visit);

/* Drops every mapping of the program. Its pages and tables go back with memory_release. */
void paging_clear_user(void);

/* Makes physical memory visible to the kernel for good, wherever it is: a framebuffer, or a boot
 * module beyond the direct map. NULL when that cannot be done. */
void *paging_map_physical(uint64_t physical, size_t size);

/* The same for a device. With the `bits` ENTRY_UNCACHED, each read and write reaches it, in order.
 * With ENTRY_COMBINE, for video memory, writes are gathered into bursts and reads are very slow. */
void *paging_map_device(uint64_t physical, size_t size, uint64_t bits);

/* Where a device finds the byte at a mapped address. */
uint64_t paging_physical(const volatile void *address);

/* After a page fault of the kernel's own. If that was the first use of a page of .lazy_bss, it maps
 * zeros there and returns true. */
bool paging_supply_lazy(uintptr_t address);

/* Builds the kernel's half of the address space, and moves into it. Needs memory_init. */
void paging_init(struct range framebuffer);
