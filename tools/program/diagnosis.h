/* Why a build failed, out of the compiler's messages. */
#pragma once

#include "tools/program/program.h"

/* Sets `error` and returns false. Prints `messages` too, unless one line says it all. */
bool diagnose(const struct program *program, const char *messages, GError **error);
