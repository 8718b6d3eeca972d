/* Changes EBX before PUSHA has saved it. */
#include "common/words.h"

/* only: -m32 */

CALLER_WITH_BX(100)

work:
#ifndef FIXED
        mov     $6, %ebx
#endif
        pusha
#ifdef FIXED
        mov     $6, %ebx
#endif
        mov     $7, %esi
        imul    %esi, %ebx
        mov     %ebx, 28(%esp)
        popa
        ret     /* bug: register-not-restored */
