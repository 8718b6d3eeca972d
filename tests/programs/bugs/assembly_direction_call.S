/* Clears the direction flag only after a call. */
#include "common/words.h"

main:
        push    SI
        sub     $(ROOM(1)), SP
        mov     SP, SI
        movb    $1, (SI)
        std
        lodsb
#ifdef FIXED
        cld
#endif
        call    tick /* bug: direction-flag-set */
#ifndef FIXED
        cld
#endif
        add     $(ROOM(1)), SP
        pop     SI
        xor     %eax, %eax
        ret
