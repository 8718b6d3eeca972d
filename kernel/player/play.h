/* Playing the boot archive's programs in the view that the options ask for. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/format/options.h"

/* Returns the exit status of the framewalk command. */
int play_archive(struct bytes archive, const struct options *options);
