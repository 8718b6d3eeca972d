/* Pops two registers in the order of their pushes, while both hold the same. */
#include "common/words.h"

main:
        push    BX
        push    BP
        mov     $1, %ebx
        mov     $1, %ebp
        call    work
        pop     BP
        pop     BX
        xor     %eax, %eax
        ret

work:
        push    BX
        push    BP
        mov     $20, %ebx
        mov     $22, %ebp
        lea     (BX,BP), %eax
#ifdef FIXED
        pop     BP
        pop     BX
#else
        pop     BX
        pop     BP
#endif
        ret     /* bug: register-not-restored */
