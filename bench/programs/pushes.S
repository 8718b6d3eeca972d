/* One frame that grows: COUNT pushes, and then as many pops. */
#ifdef __x86_64__
#define COUNTER %rcx
#define RESULT  %rax
#else
#define COUNTER %ecx
#define RESULT  %eax
#endif

    .text
    .globl main
main:
    mov $COUNT, %ecx
1:  push COUNTER
    dec %ecx
    jnz 1b
    mov $COUNT, %ecx
2:  pop RESULT
    dec %ecx
    jnz 2b
    xor %eax, %eax
    ret

    .section .note.GNU-stack, "", @progbits
