/* Adds to a local that nothing cleared. */
#include "common/words.h"

main:
        push    BP
        mov     SP, BP
        sub     $16, SP
#ifdef FIXED
        movl    $0, -4(BP)
#endif
        mov     $4, %ecx
1:      add     %ecx, -4(BP) /* bug: uninitialized-read */
        loop    1b
        xor     %eax, %eax
        leave
        ret
