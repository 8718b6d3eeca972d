/* `framewalk run` and `framewalk step`. */
#pragma once

#include "tools/request/request.h"

/* Returns the command's exit status, or -1 and an error. */
int play(const struct request *request, GError **error);
