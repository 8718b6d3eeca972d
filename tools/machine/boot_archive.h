/* Writing the boot archive that lib/format/archive.h describes. */
#pragma once

#include "tools/program/program.h"

/* Writes built programs of one word size, with their libraries, to `fd`. The same programs always
 * give the same bytes. */
bool boot_archive_write(int fd, struct program *const *programs, unsigned count, GError **error);
