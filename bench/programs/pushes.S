/* One frame that grows: COUNT pushes. */
#ifdef __x86_64__
#define COUNTER %rcx
#define SP      %rsp
#else
#define COUNTER %ecx
#define SP      %esp
#endif

    .text
    .globl main
main:
    mov $COUNT, %ecx
1:  push COUNTER
    dec %ecx
    jnz 1b
    add $(COUNT * __SIZEOF_POINTER__), SP
    xor %eax, %eax
    ret

    .section .note.GNU-stack, "", @progbits
