/* What each word size provides, in i386/ and x86_64/. */
#pragma once

#include "kernel/base/layout.h"
#include "kernel/cpu/trap_frame.h"
#include "kernel/cpu/x86.h"

/* Fills and loads the GDT and the TSS, and sets up whatever else leads into the kernel. */
void arch_init(void);

/* Points an entry of the IDT at `stub`. An int instruction may use it from `ring` or below. */
void arch_set_gate(unsigned vector, const void *stub, unsigned ring);
void arch_load_idt(void);

/* Gives the data segment registers the values that a new program expects. */
void arch_reset_segments(void);

/* Gives the frame of a trap from ring 0 all the registers of the code that it interrupted, with the
 * stack pointer in general[REG_SP]. */
void arch_complete_frame(struct trap_frame *frame);

/* The three forms of page tables differ only in these numbers. */
struct paging_format {
    unsigned levels;
    unsigned index_bits; /* 10 for entries of 4 bytes, 9 for entries of 8 */
};
struct paging_format arch_paging_format(void);

/* Leaves the entry code's page tables for those at `root`. */
void arch_start_paging(uint32_t *root);
