/* Building programs: the user's compiler makes the ELF, and tools/map/ its map. */
#pragma once

#include "tools/program/program.h"

/* Sets every program's `elf` and `map`, on all cores. The compiler's messages go to standard
 * error, except for a lab's warnings: its bugs are there on purpose. */
bool programs_build(GPtrArray *programs, GError **error);
