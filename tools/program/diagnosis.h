/* Why a build failed, in one line, with the way out where there is a usual one. */
#pragma once

#include "tools/program/program.h"

/* Sets `error` and returns false. A compiler's errors are printed as they are. The linker's are
 * boiled down, since it buries its point among the names of temporary files. */
bool diagnose(const struct program *program, const char *messages, GError **error);
