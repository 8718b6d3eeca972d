/* A loop keeps its counter in a caller-saved register across a call into C. */
#include "common/words.h"

main:
        push    BX
        sub     $(ROOM(1)), SP
#ifdef FIXED
        mov     $3, %ebx
#else
        mov     $3, %ecx
#endif
1:      call    tick
#ifdef FIXED
        dec     %ebx
#else
        dec     %ecx /* bug: clobbered-register-read */
#endif
        jnz     1b
        add     $(ROOM(1)), SP
        pop     BX
        xor     %eax, %eax
        ret
