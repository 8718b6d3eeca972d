/* The least that a multiboot kernel can do: reset the machine, which ends a QEMU with -no-reboot. */
#define MULTIBOOT_MAGIC 0x1badb002
#define RESET_PORT      0xcf9
#define RESET_ALL       6

    .text
    .long MULTIBOOT_MAGIC, 0, -MULTIBOOT_MAGIC
    .globl _start
_start:
    mov $RESET_PORT, %dx
    mov $RESET_ALL, %al
    out %al, %dx
    hlt

    .section .note.GNU-stack, "", @progbits
