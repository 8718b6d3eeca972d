/* The EBP chain of the kernel's own stack, for the intro and for a fault. */
#pragma once

#include "lib/base/machine.h"

/* How many hex digits an address has, for %0*zx. */
#define ADDRESS_DIGITS ((int)(2 * WORD))

/* Prints what it knows about the arguments of `function`, whose frame pointer is `frame`. */
typedef void argument_printer(uintptr_t function, uintptr_t frame);

/* Prints "name+offset", or the number for an address outside the kernel's code. */
void backtrace_print_place(uintptr_t pc);

/* Prints a line for each frame, from the one that runs `pc` with the frame pointer `frame`.
 * `print_arguments` may be NULL. */
void backtrace_print(uintptr_t pc, uintptr_t frame, argument_printer *print_arguments);
