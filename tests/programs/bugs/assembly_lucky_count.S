/* Counts EBX down to the 0 that its caller had there. The twin keeps it in EDX. */
#include "common/words.h"

CALLER_WITH_BX(0)

work:
#ifdef FIXED
        mov     BX, DX
#endif
        mov     $4, %ebx
        xor     %eax, %eax
1:      add     %ebx, %eax
        dec     %ebx
        jnz     1b
#ifdef FIXED
        mov     DX, BX
#endif
        ret     /* bug: register-not-restored */
