/* From the loader to kernel_main on i386: turn paging on, move to the higher half, take a stack.
 * This first page directory has 4 MiB pages and lasts until paging_init. */
#include "kernel/base/layout.h"
#include "kernel/cpu/x86.h"

#define NEEDED_FEATURES (HAS_LARGE_PAGES | HAS_CMOV | HAS_FXSAVE)
#define LARGE_PAGE      0x400000
#define LARGE_ENTRY     (ENTRY_PRESENT | ENTRY_WRITABLE | ENTRY_LARGE)

    .text
    .globl _start
_start:
    cli
    cld
    mov %ebx, %ebp                      /* cpuid overwrites %ebx */

    mov $PHYSICAL(too_old), %esi
    mov $CPUID_FEATURES, %eax
    cpuid
    not %edx
    test $NEEDED_FEATURES, %edx
    jnz refuse_cpu

    /* Low memory appears twice: at 0, where this code is running, and as the direct map. */
    mov $LARGE_ENTRY, %eax
    mov %eax, PHYSICAL(boot_directory)
    mov $PHYSICAL(boot_directory) + (DIRECT_MAP >> 22) * 4, %edi
1:  stosl
    add $LARGE_PAGE, %eax
    cmp $DIRECT_MAP_SIZE, %eax
    jb 1b

    mov $CR4_LARGE_PAGES, %eax
    mov %eax, %cr4
    mov $PHYSICAL(boot_directory), %eax
    mov %eax, %cr3
    mov $CR0_KERNEL, %eax
    mov %eax, %cr0
    mov $2f, %eax
    jmp *%eax

2:  mov $kernel_stack_top - 12, %esp    /* with the argument, 16 bytes: the ABI's alignment */
    push $FLAG_ALWAYS_SET
    popf
    push %ebp
    xor %ebp, %ebp                      /* a zero link ends the EBP chain */
    call kernel_main
    ud2

    .section .rodata
too_old:
    .asciz "framewalk: this CPU is too old. A Pentium II or later is needed.\r\n"

    .bss
    .balign 4096
    .globl boot_directory
boot_directory:
    .skip 4096
