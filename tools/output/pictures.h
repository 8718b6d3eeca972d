/* The files of --svg and --html. */
#pragma once

#include "tools/request/request.h"

/* Before the run: whether the pictures that were asked for can be made and written. */
bool pictures_check(const struct request *request, unsigned program_count, GError **error);
