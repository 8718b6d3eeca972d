/* Keeps out of a page what the program was given but never got: the input that stdio has read
 * ahead, say. Such a byte is a *secret* from when it arrives until something overwrites it, unless
 * the program's own code reads it meanwhile. Secrets are
 *
 *   - what the kernel read from standard input or a file, other than into the variable or block
 *     that the program named for that;
 *   - what a wide stream has made of that input, and scanf of a field that it skips;
 *   - a kernel's modules;
 *   - the values of environment variables that the user set;
 *   - the echoes of these that libraries leave behind, below the stack pointer and in SSE
 * registers.
 *
 * Like lib/, this is built once for each word size. */
#pragma once

#include "lib/record/recording.h"

/* recording_excerpt, with the secrets overwritten on the tape and listed in the parcel. From
 * then on, what is said of this recording withholds them too. */
bool excerpt_without_secrets(struct recording *recording, uint32_t steps,
                             void (*write)(const char *bytes, size_t size));
