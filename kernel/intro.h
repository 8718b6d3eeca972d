/* The kernel's tour of itself: its segments, its sections, its stack and a walk of its frames.
 * Every number is read from the running machine. */
#pragma once

#include "lib/format/options.h"

void intro_show(const struct options *options);

/* For a boot without programs. */
void intro_show_next_steps(void);
