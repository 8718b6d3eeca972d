/* Counts on its argument still being in EDI after a call. */
#include "common/words.h"

/* only: -m64 */

main:
        push    %rbx
#ifdef FIXED
        mov     $5, %ebx
#else
        mov     $5, %edi
#endif
        call    tick
#ifdef FIXED
        sub     $5, %ebx
#else
        sub     $5, %edi /* bug: clobbered-register-read */
#endif
        setne   %al
        movzbl  %al, %eax
        pop     %rbx
        ret
