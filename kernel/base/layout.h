/* Where things are in the kernel's half of the address space, and in the GDT. Assembly includes
 * this file too.
 *
 *                       i386         x86-64
 *   the direct map      c0000000     ffff800000000000   physical address 0 and up
 *   the window          f8000000     ffffc00000000000   see paging_map_physical
 *   the kernel's image  c0100000     ffffffff80100000   where -mcmodel=kernel wants it
 *   .lazy_bss           ff800000     ffffffffff800000   see linker.ld */
#pragma once

#if __SIZEOF_POINTER__ == 4
#define KERNEL_BASE     0xc0000000
#define DIRECT_MAP      0xc0000000
#define DIRECT_MAP_SIZE 0x38000000
#define WINDOW          0xf8000000
#define WINDOW_SIZE     0x07800000
#define LAZY_BASE       0xff800000
#else
#define KERNEL_BASE     0xffffffff80000000
#define DIRECT_MAP      0xffff800000000000
#define DIRECT_MAP_SIZE 0x1000000000
#define WINDOW          0xffffc00000000000
#define WINDOW_SIZE     0x100000000
#define LAZY_BASE       0xffffffffff800000
#endif

#define KERNEL_STACK_SIZE 0x40000

/* A selector is 8 times its index in the GDT, plus the ring that asks. */
#define SELECTOR_KERNEL_CODE  0x08
#define SELECTOR_KERNEL_DATA  0x10
#define SELECTOR_USER_CODE    0x1b
#define SELECTOR_USER_DATA    0x23
#define SELECTOR_DOUBLE_FAULT 0x28 /* i386 only */
#define SELECTOR_TLS          0x33 /* i386 only */
#define SELECTOR_TSS          0x38 /* takes two entries on x86-64 */
#define GDT_ENTRIES           9
#define IDT_ENTRIES           256

#ifdef __ASSEMBLER__
#define PHYSICAL(symbol) (-KERNEL_BASE + (symbol))
#else

#include <stdint.h>

/* From linker.ld. */
extern const char text_start[], text_end[], rodata_start[], rodata_end[];
extern const char data_start[], data_end[], bss_start[], bss_end[];
extern char process_state_start[], process_state_end[], lazy_start[], lazy_end[];

/* From boot/header.S. The page below the stack is left unmapped. */
extern char kernel_stack_guard[], kernel_stack_limit[], kernel_stack_top[];

static inline void *direct_map(uint64_t physical)
{
    return (void *)(DIRECT_MAP + (uintptr_t)physical);
}

/* For an address in the kernel's image or in the direct map. */
static inline uintptr_t physical_address(const volatile void *pointer)
{
    uintptr_t address = (uintptr_t)pointer;
    if (address >= KERNEL_BASE)
        return address - KERNEL_BASE;
    return address - DIRECT_MAP;
}
#endif
