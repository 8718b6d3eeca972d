/* Catches its own ud2 with no C library, steps over it, and exits with the signal's number. */
#ifdef __x86_64__
    .globl _start
_start:
    mov $13, %eax                       /* rt_sigaction */
    mov $4, %edi
    lea action(%rip), %rsi
    xor %edx, %edx
    mov $8, %r10d
    syscall
    ud2
    mov $60, %eax
    syscall
    .type handler, @function
handler:
    addq $2, 168(%rdx)                  /* the saved rip */
    mov %rdi, 104(%rdx)                 /* the saved rdi */
    ret
    .type restorer, @function
restorer:
    mov $15, %eax
    syscall
    .data
action:
    .quad handler, 0x04000000, restorer, 0
#else
    .globl _start
_start:
    mov $48, %eax                       /* signal */
    mov $4, %ebx
    mov $handler, %ecx
    int $0x80
    xor %ebx, %ebx
    ud2
    mov $1, %eax
    int $0x80
handler:
    addl $2, 64(%esp)                   /* the saved eip */
    mov 4(%esp), %eax
    mov %eax, 40(%esp)                  /* the saved ebx */
    ret
#endif
    .section .note.GNU-stack, "", @progbits
