/* Register numbers, the same for both word sizes, in the kernel and in a map. */
#pragma once

/* General registers are in the order of their encoding in instructions. */
enum {
    REG_AX,
    REG_CX,
    REG_DX,
    REG_BX,
    REG_SP,
    REG_BP,
    REG_SI,
    REG_DI,
    REG_R8,
    REG_R9,
    REG_R10,
    REG_R11,
    REG_R12,
    REG_R13,
    REG_R14,
    REG_R15,
    REG_XMM0, /* to REG_XMM0 + 15 */
    REG_ST0 = REG_XMM0 + 16,
    REG_NONE,
};
