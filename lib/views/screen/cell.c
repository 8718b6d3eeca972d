#include "lib/views/screen/cell.h"

#include "lib/base/machine.h"

enum { HIGH_HALF = 0x80 };

/* In the place of ASCII's control codes, and above ASCII. */
static const uint16_t LOW[] = u" ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
static const uint16_t HIGH[] = u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ"
                               u"áíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
                               u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
                               u"αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

static uint16_t cp437_to_unicode(uint8_t code)
{
    return code < ' ' ? LOW[code] : code < HIGH_HALF ? code : HIGH[code - HIGH_HALF];
}

void add_utf8(struct text *out, uint16_t character)
{
    if (character < 0x80)
        text_add_char(out, (char)character);
    else if (character < 0x800)
        text_printf(out, "%c%c", 0xc0 | character >> 6, 0x80 | (character & 0x3f));
    else
        text_printf(out, "%c%c%c", 0xe0 | character >> 12, 0x80 | (character >> 6 & 0x3f),
                    0x80 | (character & 0x3f));
}

uint8_t cp437_from_unicode(uint16_t character)
{
    if (character >= ' ' && character <= '~')
        return (uint8_t)character;
    for (unsigned code = UINT8_MAX; code; code--)
        if (cp437_to_unicode((uint8_t)code) == character)
            return (uint8_t)code;
    return character ? '?' : ' ';
}

/* The VGA has red and blue the other way round. */
static uint8_t from_vga(unsigned colour)
{
    return (uint8_t)((colour & (GREEN | BRIGHT)) | (colour & 1 ? BLUE : 0) |
                     (colour & 4 ? RED : 0));
}

struct cell screen_cell(const struct text_screen *screen, int row, int column)
{
    uint16_t cell = screen->cells[row][column];
    uint16_t character = (uint8_t)cell == HIGH_HALF - 1 ? u'⌂' : cp437_to_unicode((uint8_t)cell);
    return (struct cell){character, from_vga(cell >> 8 & 15), from_vga(cell >> 12 & 7)};
}

void add_screen_row(struct text *text, const struct text_screen *screen, int row)
{
    for (int column = 0; column < TEXT_COLUMNS; column++)
        add_utf8(text, screen_cell(screen, row, column).character);
    text_trim(text);
}

int rows_with_text(const struct text_screen *screen)
{
    int count = TEXT_ROWS;
    while (count && !PHRASE(add_screen_row, screen, count - 1)[0])
        count--;
    return count;
}
