#include "kernel/trap/trap.h"

#include "kernel/cpu/arch.h"
#include "kernel/cpu/cpu.h"
#include "kernel/drivers/irq.h"
#include "kernel/trap/vectors.h"

enum { IDT_ENTRIES = 256 };

_Static_assert(VECTOR_DEBUG == EXCEPTION_DEBUG && VECTOR_INT_80 == TRAP_INT_80 &&
                   VECTOR_SYSCALL == TRAP_SYSCALL && STUB_COUNT == TRAP_IRQ + IRQ_COUNT,
               "the stubs push the numbers of trap_frame.h");
_Static_assert(offsetof(struct trap_frame, pc) == (GENERAL_REGISTERS + 2) * WORD,
               "the stubs push the registers, the vector and the error code");

void trap_init(void)
{
    arch_init();
    arch_reset_segments();
    __asm__ volatile("lldt %w0" : : "r"(0));
    for (unsigned vector = 0; vector < IDT_ENTRIES; vector++)
        arch_set_gate(vector, vector < STUB_COUNT ? trap_stubs[vector] : trap_ignore, 0);
    arch_set_gate(EXCEPTION_DEBUG, trap_step, 0);
    arch_set_gate(EXCEPTION_NMI, trap_ignore, 0);
    arch_set_gate(EXCEPTION_BREAKPOINT, trap_stubs[EXCEPTION_BREAKPOINT], 3);
    arch_set_gate(EXCEPTION_OVERFLOW, trap_stubs[EXCEPTION_OVERFLOW], 3);
    arch_set_gate(TRAP_INT_80, trap_int_80, 3);
    arch_load_idt();
    if (WORD == 8)
        write_msr(MSR_SYSCALL_ENTRY, (uintptr_t)trap_syscall);
}

void user_enter(uintptr_t pc, uintptr_t sp)
{
    cpu_reset_fpu();
    cpu_stop_avx();
    arch_reset_segments();
    arch_enter_user(pc, sp, FLAG_ALWAYS_SET | FLAG_INTERRUPT);
}
