/* Lets one assembly source serve both word sizes. */
/* clang-format off */
#ifdef __x86_64__
#define WORD 8
#define BX %rbx
#define CX %rcx
#define DX %rdx
#define SI %rsi
#define DI %rdi
#define BP %rbp
#define SP %rsp
#else
#define WORD 4
#define BX %ebx
#define CX %ecx
#define DX %edx
#define SI %esi
#define DI %edi
#define BP %ebp
#define SP %esp
#endif

/* The bytes that align the stack for a call, after so many pushes. */
#define ROOM(pushes) (16 - ((pushes) + 1) * WORD)

/* A correct main, which calls `work` with this value in BX. */
#define CALLER_WITH_BX(value) \
main:   push    BX; \
        sub     $(ROOM(1)), SP; \
        mov     $(value), %ebx; \
        call    work; \
        add     $(ROOM(1)), SP; \
        pop     BX; \
        xor     %eax, %eax; \
        ret

        .text
        .globl  main
