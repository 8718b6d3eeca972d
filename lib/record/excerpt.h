/* The part of a recording that a page carries. */
#pragma once

#include "lib/record/recording.h"

/* Writes a parcel of the first `steps` steps. Of memory it has the stack, the program's own code
 * and globals, and the pages that any of those or a register ever pointed to: all that a view can
 * reach. False if there is not enough memory. */
bool recording_excerpt(struct recording *recording, uint32_t steps,
                       void (*write)(const char *bytes, size_t size));
