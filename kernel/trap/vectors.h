/* What trap.c and the assembly stubs agree on. Assembly includes this file too. */
#pragma once

#define VECTOR_DEBUG   1
#define VECTOR_INT_80  0x80
#define VECTOR_SYSCALL 0x100

#define STUB_COUNT 48 /* the exceptions and the IRQs */
#define STUB_SIZE  16

/* The exceptions for which the CPU pushes an error code: 8, 10 to 14, 17, 21, 29 and 30. */
#define VECTORS_WITH_ERROR 0x60227d00

#ifndef __ASSEMBLER__
#include <stdint.h>

extern const char trap_stubs[STUB_COUNT][STUB_SIZE];
extern const char trap_int_80[], trap_syscall[], trap_step[], trap_ignore[];

/* Goes to ring 3 with zeroed registers. Traps will use the kernel stack below the caller. */
void arch_enter_user(uintptr_t pc, uintptr_t sp, uintptr_t flags);
#endif
