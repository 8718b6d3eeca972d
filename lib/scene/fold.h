/* Which frames of a deep stack a picture shows. */
#pragma once

#include "lib/explain/frame.h"

/* Fills `depths` with those of at most `budget` frames, innermost first, and returns how many. A
 * long recursion is folded in any case. Of what is still too deep the inner end stays, and the
 * outermost frames get a sixteenth of the budget, which is at least 16. */
unsigned shown_depths(const struct moment *moment, uint32_t *depths, unsigned budget);
