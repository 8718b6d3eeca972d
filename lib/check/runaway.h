/* Code that lacks its last RET or exit call: the CPU goes on into whatever lies behind it. That
 * looks like a library call in the recording, and must not be taken for one. */
#pragma once

#include "lib/check/pass.h"

/* The step has left own code. Sets the recording's `runaway` if it is the first to do so that way.
 */
void note_runaway(struct pass *pass);
