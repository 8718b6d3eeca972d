/* The stepper: a program's recording, walked forward and backward at the keyboard.
 *
 *   stepper.c  menu.c  ask.c      choosing a program and running it
 *   viewer.c  selection.c         what the keys do
 *   layout.c and the panes        what a moment looks like
 *   display.c                     the screen and the serial terminal */
#pragma once

#include "lib/base/bytes.h"
#include "lib/format/options.h"

/* Returns the exit status: 0 when the user quits. */
int stepper_run(struct bytes archive, const struct options *options);
