/* The names of the kernel's own functions. mk/kernel.mk links the table in, because QEMU's loader
 * does not pass the ELF symbols on. */
#pragma once

#include "lib/base/machine.h"

struct symbol {
    uintptr_t address;
    const char *name;
};

/* In rising order. The last has the address UINTPTR_MAX and no name. */
extern const struct symbol kernel_symbols[];
