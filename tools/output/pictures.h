/* --svg and --html: files drawn from what the kernel labelled (see kernel/views/picture.h).
 *
 *   document   the kernel's lines, parsed
 *   diagram    one step as rows: what each says, and how tall it is
 *   arrows     lanes for the arrows between rows
 *   svg        the rows and arrows, drawn
 *   page       a whole recording inside page/, the viewer for a browser */
#pragma once

#include "tools/request/request.h"

/* Before the run: whether the pictures that were asked for can be made and written. */
bool pictures_check(const struct request *request, unsigned program_count, GError **error);

/* After it. `data` is all that the kernel sent. */
bool pictures_write(const struct request *request, const GByteArray *data, GError **error);
