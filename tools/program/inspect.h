/* What a program's files say about it, before any compiler runs. `given` is the command line's
 * compiler options. */
#pragma once

#include "tools/program/program.h"

/* For sources and objects: sets `flags` and `bits`. The word size is that of the command line, of
 * an object file, of a comment, or else `bits`. */
bool inspect_ingredients(struct program *program, int bits, const GPtrArray *given, GError **error);

/* For one linked file: sets `elf` and `bits`. */
bool inspect_ready_elf(struct program *program, const GPtrArray *given, GError **error);
