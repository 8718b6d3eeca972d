/* Keeps a value in the red zone across a call. */
#include "common/words.h"

/* only: -m64 */

main:
#ifdef FIXED
        sub     $72, %rsp
        movl    $7, (%rsp)
#else
        sub     $8, %rsp
        movl    $7, -64(%rsp)
#endif
        call    tick
#ifdef FIXED
        cmpl    $7, (%rsp)
#else
        cmpl    $7, -64(%rsp) /* bug: clobbered-register-read */
#endif
        setne   %al
        movzbl  %al, %eax
#ifdef FIXED
        add     $72, %rsp
#else
        add     $8, %rsp
#endif
        ret
