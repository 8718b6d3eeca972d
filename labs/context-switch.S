/* void switch_to(void **save, void *resume)
 *
 * After a call, a function counts only on its stack and on the
 * callee-saved registers. So this pushes those, trades one stack
 * pointer for another, and pops what was pushed there.
 */
    .text
    .globl switch_to
    .type switch_to, @function
switch_to:
#ifdef __x86_64__
    push %rbp
    push %rbx
    push %r12
    push %r13
    push %r14
    push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    pop %rbp
#else
    mov 4(%esp), %eax
    mov 8(%esp), %edx
    push %ebp
    push %ebx
    push %esi
    push %edi
    mov %esp, (%eax)
    mov %edx, %esp
    pop %edi
    pop %esi
    pop %ebx
    pop %ebp
#endif
    ret
    .size switch_to, . - switch_to

    .section .note.GNU-stack, "", @progbits
