/* Console fonts in the PSF 1 format. A glyph is one byte for each line, top line first, with the
 * leftmost dot in the highest bit. */
#pragma once

#include "lib/base/bytes.h"

enum { GLYPH_WIDTH = 8, GLYPH_HEIGHT = 16 };

/* The glyph of a Unicode character. NULL if the font has none, or is no such font. */
const uint8_t *font_find(struct bytes font, uint16_t character);
