/* Crossing between ring 3 and the kernel. The kernel runs with interrupts off, except while it
 * waits. An exception in ring 0 is a kernel fault and never reaches these handlers. */
#pragma once

#include "lib/format/outcome.h"

#define FLAG_TRAP      (1u << 8)
#define FLAG_INTERRUPT (1u << 9)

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

typedef void trap_handler(struct trap_frame *frame);

/* Called for each debug trap from ring 3, by the shortest path there is. */
extern trap_handler *trap_step_handler;

/* Called for every other exception and system call from ring 3, and after an IRQ that interrupted
 * ring 3 has been served. */
extern trap_handler *trap_user_handler;

/* Runs ring-3 code from `pc` with zeroed registers and fresh FPU, segment and TLS state, and
 * returns when a handler calls user_leave. */
void user_enter(uintptr_t pc, uintptr_t sp);
_Noreturn void user_leave(void);

/* The address of the latest page fault. */
uintptr_t trap_fault_address(void);
