/* What the CPU and the kernel's entry code leave on the stack when a trap comes. */
#pragma once

#include "lib/format/outcome.h"

#define FLAG_TRAP      (1u << 8)
#define FLAG_INTERRUPT (1u << 9)
#define FLAG_RESUME    (1u << 16) /* set in the flags that a fault pushes */

enum {
    TRAP_IRQ = 32,        /* to TRAP_IRQ + 15 */
    TRAP_INT_80 = 0x80,   /* int $0x80, on both word sizes */
    TRAP_SYSCALL = 0x100, /* the x86-64 syscall instruction */
};

/* What is on the kernel stack during a trap, lowest address first. The program resumes with
 * whatever a handler leaves here. */
struct trap_frame {
    uintptr_t general[GENERAL_REGISTERS]; /* pushed by the stub; general[REG_SP] is only a gap */
    uintptr_t vector;                     /* pushed by the stub */
    uintptr_t error;                      /* pushed by the CPU, or 0 by the stub */
    uintptr_t pc, cs, flags, sp, ss;      /* pushed by the CPU */
};
