/* The kernel's image, for both word sizes. The loader copies it to physical address 1 MiB, and
 * it runs KERNEL_BASE higher. It is one segment, so that the file is a plain picture of memory, as
 * the multiboot header's load addresses promise. Each section has pages of its own. */

ENTRY(_start)

/* No loader reads these flags: paging.c gives each section its rights. Left to itself, the linker
 * would mark the segment writable and executable, and warn of that. */
PHDRS {
    image PT_LOAD FLAGS(4);
}

SECTIONS {
    /DISCARD/ : {
        *(.eh_frame .note.* .comment)
        *kernel/process/*(.data .data.*) /* a variable there must start at zero: see process.h */
    }

    /* Megabytes of tables that a short run never uses. They are no part of the image, so no loader
     * spends time on their zeros: paging.c clears each page when it is first used. */
    .lazy_bss lazy_base (NOLOAD) : {
        lazy_start = .;
        *lib/check/*(.bss .bss.*)
        *lib/explain/*(.bss .bss.*)
        *lib/scene/*(.bss .bss.*)
        *lib/views/*(.bss .bss.*)
        *kernel/player/*(.bss .bss.*)
        lazy_end = .;
    } :NONE

    . = kernel_base + 1M;

    .text : AT(1M) {
        text_start = .;
        KEEP(*(.multiboot))
        *(.text .text.*)
        text_end = .;
    } :image

    .rodata : ALIGN(4K) {
        rodata_start = .;
        *(.rodata .rodata.*)
        rodata_end = .;
    }

    .data : ALIGN(4K) {
        data_start = .;
        *(.data .data.* .got .got.plt)
        data_end = .;
    }

    .bss : ALIGN(4K) {
        bss_start = .;
        process_state_start = .; /* cleared before each program */
        *kernel/process/*(.bss .bss.*)
        process_state_end = .;
        *(.bss .bss.* COMMON)
        bss_end = .;
    }
}

/* UEFI firmware owns memory at 8 MiB, and GRUB would load the kernel over it without a word. */
ASSERT(bss_end - kernel_base <= 7M, "the kernel is too large: take big buffers from memory.h")
