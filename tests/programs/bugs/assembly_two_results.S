/* Keeps one result in EDX while a library makes the next. */
#include "common/words.h"

main:
        push    BX
        sub     $(ROOM(1)), SP
        call    rand
#ifdef FIXED
        mov     %eax, %ebx
#else
        mov     %eax, %edx
#endif
        call    rand
#ifdef FIXED
        cmp     %ebx, %eax
#else
        cmp     %edx, %eax /* bug: clobbered-register-read */
#endif
        sete    %al
        movzbl  %al, %eax
        add     $(ROOM(1)), SP
        pop     BX
        ret
