/* long own_write(int descriptor, const char *bytes, long count)
 *
 * The kernel takes the call's number in eax and its arguments in
 * registers, and leaves the result in eax.
 */
    .text
    .globl own_write
    .type own_write, @function
own_write:
#ifdef __x86_64__
    mov $1, %eax            /* rdi, rsi and rdx are right already */
    syscall
#else
    push %ebx
    mov $4, %eax
    mov 8(%esp), %ebx
    mov 12(%esp), %ecx
    mov 16(%esp), %edx
    int $0x80
    pop %ebx
#endif
    ret
    .size own_write, . - own_write

    .section .note.GNU-stack, "", @progbits
