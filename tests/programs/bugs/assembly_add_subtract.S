/* Moves EBX along, and not all the way back. */
#include "common/words.h"

CALLER_WITH_BX(100)

work:
        add     $8, BX
        mov     %ebx, %eax
        add     $4, BX
        add     %ebx, %eax
#ifdef FIXED
        sub     $12, BX
#else
        sub     $8, BX
#endif
        ret     /* bug: register-not-restored */
