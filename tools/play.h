/* `framewalk run` and `framewalk step`. */
#pragma once

#include "tools/request/request.h"

/* Returns the command's exit status, or -1 and an error. */
int play(const struct request *request, GError **error);

/* The kernel options (lib/format/options.h) that say what to show, whichever way the kernel boots.
 */
GString *play_options(const struct request *request);
