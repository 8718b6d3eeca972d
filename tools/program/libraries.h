/* The dynamic loader and the shared libraries that a program needs, taken from the host. */
#pragma once

#include "tools/program/elf_file.h"

/* An empty set: a tree from file names to `struct elf_file`, and so always in the same order. */
GTree *libraries_new(void);

/* Adds what `program` needs, and what that needs in turn. `name` is for the message. */
bool libraries_collect(GTree *libraries, const struct elf_file *program, const char *name,
                       GError **error);
