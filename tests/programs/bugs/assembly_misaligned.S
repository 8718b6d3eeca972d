/* Calls compiled code with the stack as its own CALL left it. */
#include "common/words.h"

/* only: -m64 */

main:
#ifdef FIXED
        sub     $8, %rsp
#endif
        call    tick /* bug: stack-misaligned */
#ifdef FIXED
        add     $8, %rsp
#endif
        xor     %eax, %eax
        ret
