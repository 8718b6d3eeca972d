/* Every way from a library back into own code, and libraries that use the pages of own code. */
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

extern const char among_code[];
__asm__(".pushsection .text; .type among_code, @object\n"
        "among_code: .asciz \"text among code\"; .size among_code, . - among_code; .popsection");

static jmp_buf top;

static __attribute__((aligned(4096))) int on_another_page(const void *left, const void *right)
{
    longjmp(top, 1);
}

static void at_the_end(void)
{
    puts(among_code);
}

int main(void)
{
    int pair[2] = {0};
    atexit(at_the_end);
    if (!setjmp(top))
        qsort(pair, 2, sizeof *pair, on_another_page);
    return mprotect((void *)((uintptr_t)main & -4096), 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
}
