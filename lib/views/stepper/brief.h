/* A slot's meaning, for a column that may be too narrow for all of it. */
#pragma once

#include "lib/explain/slot.h"

/* Sets the text to the fullest wording that fits in `width` cells, or else the shortest. */
void add_fitted_meaning(struct text *text, const struct frame *frame, const struct slot *slot,
                        int width);

/* Turns "p = 0xbffff6dc -> y" into "p → y". */
void drop_pointer_value(struct text *text);
