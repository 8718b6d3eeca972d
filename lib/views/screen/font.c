/* The file is a header, the glyphs, and a table that lists for each glyph what it shows: single
 * characters, then perhaps sequences of them, then an end mark. */
#include "lib/views/screen/font.h"

#include <stdbool.h>

enum { MAGIC = 0x0436, MODE_AT = 2, HEIGHT_AT = 3, HEADER_SIZE = 4, MODE_512_GLYPHS = 0x01 };
enum { SEQUENCE_MARK = 0xfffe, END_MARK = 0xffff };

const uint8_t *font_find(struct bytes font, uint16_t character)
{
    if (font.size < HEADER_SIZE || *(const loose_u16 *)font.data != MAGIC ||
        font.data[HEIGHT_AT] != GLYPH_HEIGHT)
        return NULL;
    size_t count = font.data[MODE_AT] & MODE_512_GLYPHS ? 512 : 256;
    size_t table = HEADER_SIZE + count * GLYPH_HEIGHT, glyph = HEADER_SIZE;
    bool in_sequence = false;
    for (size_t at = table; at + 2 <= font.size && glyph < table; at += 2) {
        uint16_t entry = *(const loose_u16 *)(font.data + at);
        if (entry == END_MARK)
            glyph += GLYPH_HEIGHT;
        if (entry >= SEQUENCE_MARK)
            in_sequence = entry == SEQUENCE_MARK;
        else if (entry == character && !in_sequence)
            return font.data + glyph;
    }
    return NULL;
}
