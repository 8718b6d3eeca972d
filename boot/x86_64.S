/* From the loader to kernel_main on x86-64: enter long mode, move to the higher half, take a
 * stack. These first page tables have 2 MiB pages and last until paging_init. */
#include "kernel/base/layout.h"
#include "kernel/cpu/x86.h"

#define GIGABYTES   4 /* all that a multiboot loader can point to */
#define LARGE_PAGE  0x200000
#define TABLE_ENTRY (ENTRY_PRESENT | ENTRY_WRITABLE)
#define CODE_64_BIT 0x00209b0000000000

    .text
    .code32
    .globl _start
_start:
    cli
    cld
    mov %ebx, %ebp                      /* cpuid overwrites %ebx */

    mov $PHYSICAL(no_long_mode), %esi
    mov $CPUID_EXTENDED, %eax
    cpuid
    cmp $CPUID_EXTENDED_FEATURES, %eax
    jb refuse_cpu
    mov $CPUID_EXTENDED_FEATURES, %eax
    cpuid
    test $HAS_LONG_MODE, %edx
    jz refuse_cpu

    mov $TABLE_ENTRY | ENTRY_LARGE, %eax
    mov $PHYSICAL(directories), %edi
    mov $GIGABYTES * 512, %ecx
1:  mov %eax, (%edi)
    add $LARGE_PAGE, %eax
    add $8, %edi
    loop 1b

    mov $CR4_PAE, %eax
    mov %eax, %cr4
    mov $PHYSICAL(root), %eax
    mov %eax, %cr3
    mov $MSR_EFER, %ecx
    mov $EFER_LONG_MODE, %eax
    xor %edx, %edx
    wrmsr
    mov $CR0_KERNEL, %eax
    mov %eax, %cr0
    lgdt PHYSICAL(boot_gdt_pointer)
    ljmp $SELECTOR_KERNEL_CODE, $PHYSICAL(2f)

    .code64
2:  mov $3f, %rax
    jmp *%rax

3:  mov $kernel_stack_top, %rsp
    push $FLAG_ALWAYS_SET
    popf
    mov %ebp, %edi
    xor %ebp, %ebp                      /* a zero link ends the RBP chain */
    call kernel_main
    ud2

    .section .rodata
no_long_mode:
    .asciz "framewalk: this is a 32-bit CPU. Boot the i386 kernel, not the x86-64 one.\r\n"

    .balign 8
boot_gdt:
    .quad 0, CODE_64_BIT
boot_gdt_pointer:
    .word boot_gdt_pointer - boot_gdt - 1
    .long PHYSICAL(boot_gdt)

/* Low memory appears three times: at 0, where _start is running, as the direct map, and at
 * KERNEL_BASE. */
    .data
    .balign 4096
root:
    .quad PHYSICAL(gigabytes) + TABLE_ENTRY
    .org root + (DIRECT_MAP >> 39 & 511) * 8
    .quad PHYSICAL(gigabytes) + TABLE_ENTRY
    .org root + (KERNEL_BASE >> 39 & 511) * 8
    .quad PHYSICAL(gigabytes) + TABLE_ENTRY
gigabytes:
    .irp index, 0, 1, 2, 3
    .quad PHYSICAL(directories) + \index * 4096 + TABLE_ENTRY
    .endr
    .org gigabytes + (KERNEL_BASE >> 30 & 511) * 8
    .quad PHYSICAL(directories) + TABLE_ENTRY
    .org gigabytes + 4096

    .bss
    .balign 4096
directories:
    .skip GIGABYTES * 4096
