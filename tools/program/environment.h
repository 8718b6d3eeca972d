/* The variables that a program starts with. */
#pragma once

#include "tools/program/program.h"

/* For a built program: envp, each ended by a NUL. NULL if it is the kernel's default. */
GBytes *environment_pack(const struct program *program);
