/* Where the IDT points. The CPU does not say which vector it took, and pushes an error code for
 * only some, so each stub evens that out. The same text assembles for both word sizes. */
#include "kernel/trap/vectors.h"

    .text
    .balign STUB_SIZE
    .globl trap_stubs
trap_stubs:
    .set vector, 0
    .rept STUB_COUNT
    .if vector >= 32 || (VECTORS_WITH_ERROR >> (vector & 31) & 1) == 0
    push $0
    .endif
    push $vector
    jmp trap_common
    .balign STUB_SIZE
    .set vector, vector + 1
    .endr

    .globl trap_int_80
trap_int_80:
    push $0
    push $VECTOR_INT_80
    jmp trap_common
