/* Loads the constant that its caller had in EBX. The twin exchanges it out and back. */
#include "common/words.h"

CALLER_WITH_BX(10)

work:
#ifdef FIXED
        mov     $10, %ecx
        xchg    CX, BX
#else
        mov     $10, %ebx
#endif
        mov     $250, %eax
        xor     %edx, %edx
        div     %ebx
#ifdef FIXED
        xchg    CX, BX
#endif
        ret     /* bug: register-not-restored */
