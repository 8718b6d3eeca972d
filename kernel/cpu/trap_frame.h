/* The trap frame, and the bits of its flags that the kernel uses. */
#pragma once

#include "lib/format/trap.h"

#define FLAG_CARRY     (1u << 0)
#define FLAG_ZERO      (1u << 6)
#define FLAG_TRAP      (1u << 8)
#define FLAG_INTERRUPT (1u << 9)
#define FLAG_RESUME    (1u << 16) /* set in the flags that a fault pushes */
