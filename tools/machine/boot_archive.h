/* Writing the boot archive that lib/format/archive.h describes. */
#pragma once

#include "tools/program/program.h"

/* Writes built programs of one word size, with their libraries, to `archive`. The same programs
 * always give the same bytes. */
bool boot_archive_write(int archive, struct program *const *programs, unsigned count,
                        GError **error);

/* The same with just these libraries, and an archive that has only a rehearsal. */
bool boot_archive_write_parts(int archive, struct program *const *programs, unsigned count,
                              GTree *libraries, GError **error);
bool boot_archive_write_rehearsal(int archive, const struct elf_file *program, GTree *libraries);
