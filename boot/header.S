/* What the two entry files share: the multiboot header, the kernel's stack, and a way to say that
 * the CPU will not do.
 *
 * A multiboot loader jumps to _start in 32-bit protected mode with paging off, %eax holding its
 * magic number and %ebx the physical address of its information. Until paging is on, a symbol's
 * address is wrong and PHYSICAL(symbol) is right. */
#include "kernel/base/layout.h"

#define HEADER_MAGIC     0x1badb002
#define ALIGN_MODULES    (1 << 0)
#define WANT_MEMORY_MAP  (1 << 1)
#define WANT_VIDEO       (1 << 2)  /* UEFI has no text mode, so the loader must tell us what it has */
#define GIVE_ADDRESSES   (1 << 16) /* QEMU loads a 64-bit ELF file only with these */
#define HEADER_FLAGS     (ALIGN_MODULES | WANT_MEMORY_MAP | WANT_VIDEO | GIVE_ADDRESSES)
#define PREFER_TEXT_MODE 1

#define SERIAL_DATA      0x3f8
#define SERIAL_STATUS    0x3fd
#define SERIAL_HAS_ROOM  (1 << 5)
#define SERIAL_PATIENCE  100000
#define VGA_TEXT         0xb8000
#define VGA_CELLS        (80 * 25)
#define VGA_BLANK        0x0f20

    .globl kernel_base, lazy_base
    .set kernel_base, KERNEL_BASE
    .set lazy_base, LAZY_BASE

    .section .multiboot, "a"
    .balign 4
multiboot_header:
    .long HEADER_MAGIC, HEADER_FLAGS, -(HEADER_MAGIC + HEADER_FLAGS)
    .long PHYSICAL(multiboot_header)
    .long PHYSICAL(text_start), PHYSICAL(data_end), PHYSICAL(bss_end)
    .long PHYSICAL(_start)
    .long PREFER_TEXT_MODE, 80, 25, 0

    .text
    .code32
/* Shows the string at the physical address %esi on the screen and the serial port, and stops. */
    .globl refuse_cpu
refuse_cpu:
    mov $VGA_TEXT, %edi
    mov $VGA_CELLS, %ecx
    mov $VGA_BLANK, %ax
    rep stosw
    mov $VGA_TEXT, %edi
1:  mov $SERIAL_STATUS, %dx
    mov $SERIAL_PATIENCE, %ecx
2:  in %dx, %al
    test $SERIAL_HAS_ROOM, %al
    loopz 2b
    lodsb
    test %al, %al
    jz 3f
    mov $SERIAL_DATA, %dx
    out %al, %dx
    cmp $' ', %al
    jb 1b
    stosw
    jmp 1b
3:  hlt
    jmp 3b

    .bss
    .balign 4096
    .globl kernel_stack_guard, kernel_stack_limit, kernel_stack_top
kernel_stack_guard:
    .skip 4096
kernel_stack_limit:
    .skip KERNEL_STACK_SIZE
kernel_stack_top:
