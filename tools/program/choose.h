/* From the names on the command line to programs. */
#pragma once

#include "tools/program/program.h"

/* Adds the programs that `names` stand for: labs, or else files that form one program. `names`
 * ends with NULL. Every file is checked, but nothing is compiled yet. */
bool programs_add(GPtrArray *programs, char *const *names, const struct wishes *wishes,
                  GError **error);

/* Adds every lab that is meant for the word size. */
bool programs_add_course(GPtrArray *programs, int bits, const struct wishes *wishes,
                         GError **error);
