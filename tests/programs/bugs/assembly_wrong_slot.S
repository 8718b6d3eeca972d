/* Stores a local at one offset and looks for it at another. */
#include "common/words.h"

main:
        push    BP
        mov     SP, BP
        sub     $16, SP
        movl    $42, -8(BP)
        xor     %eax, %eax
#ifdef FIXED
        cmpl    $42, -8(BP)
#else
        cmpl    $42, -12(BP) /* bug: uninitialized-read */
#endif
        setne   %al
        leave
        ret
