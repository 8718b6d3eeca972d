/* Values as the stepper and the pictures both put them. */
#pragma once

#include "lib/explain/frame.h"

/* Adds lib/explain/'s words with each "->" made a real arrow. From the first quote on they may be
 * the program's own, and stay as they are. */
void add_with_arrows(struct text *text, const char *words);

/* What ST0 or an SSE register holds. False, and nothing added, if it is empty or all zeros. */
bool add_float_reading(struct text *text, const struct moment *moment, unsigned reg);
bool float_has_changed(const struct moment *now, const struct moment *before, unsigned reg);
