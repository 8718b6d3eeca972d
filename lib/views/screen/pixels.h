/* Drawing cells on a framebuffer, with a console font in the PSF 1 format. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/base/machine.h"
#include "lib/views/screen/cell.h"

struct pixel_format {
    uint32_t width, height;
    uint32_t pitch; /* bytes from one row to the next, which may be more than a row needs */
    uint8_t bits;
    struct channel {
        uint8_t shift, bits;
    } red, green, blue;
};

/* A grid of cells in the middle of a framebuffer, which is only ever written. */
struct canvas {
    struct pixel_format format;
    uint8_t *pixels;
    unsigned scale; /* a dot of the font is this many pixels wide and high */
    unsigned columns, rows;
};

/* Picks the largest scale that leaves 80 by 25 cells. False if there is none, or if the format is
 * not 15, 16, 24 or 32 bits of red, green and blue. The caller then sets `pixels`. */
bool canvas_plan(struct canvas *canvas, const struct pixel_format *format);

void canvas_clear(const struct canvas *canvas);

/* Draws `glyph`, from font_find, in the colours of `cell`. */
void canvas_draw(const struct canvas *canvas, unsigned column, unsigned row, struct cell cell,
                 const uint8_t *glyph);

/* A glyph is one byte for each line, top line first, with the leftmost dot in the highest bit. */
enum { GLYPH_WIDTH = 8, GLYPH_HEIGHT = 16 };

/* The glyph of a Unicode character. NULL if the font has none, or is no such font. */
const uint8_t *font_find(struct bytes font, uint16_t character);
