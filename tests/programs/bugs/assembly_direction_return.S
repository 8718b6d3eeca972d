/* Fills a buffer backward, and returns with the direction flag set. */
#include "common/words.h"

main:
        push    DI
        sub     $16, SP
        lea     15(SP), DI
        mov     $16, %ecx
        xor     %eax, %eax
        std
        rep     stosb
#ifdef FIXED
        cld
#endif
        add     $16, SP
        pop     DI
        ret     /* bug: direction-flag-set */
