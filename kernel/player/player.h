/* Playing the boot archive's programs in the view that the options ask for. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/format/options.h"

/* play.c. Returns the exit status of the framewalk command. */
int play_archive(struct bytes archive, const struct options *options);

/* stepper.c: a recording, walked forward and backward at the keyboard. Returns 0 when the user
 * quits. */
int stepper_run(struct bytes archive, const struct options *options);
