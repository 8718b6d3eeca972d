/* One step as a diagram for slides and print.
 *
 *   svg       the scene's rows in columns, and its arrows beside them
 *   captions  the words above and below
 *   pen       SVG's elements, and text in a fixed-width font */
#pragma once

#include "lib/explain/frame.h"

void svg_draw(struct text *out, const struct moment *moment, bool intel);
