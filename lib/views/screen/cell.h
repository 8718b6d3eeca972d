/* One character on a screen or a terminal. */
#pragma once

#include "lib/base/text.h"
#include "lib/format/tape.h"

/* In ANSI's order. */
enum colour { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE, BRIGHT };

/* A PC screen draws what code page 437 has, box lines and arrows included, and ? for the rest. */
struct cell {
    uint16_t character; /* Unicode */
    uint8_t foreground; /* a colour, plus BRIGHT or not */
    uint8_t background; /* a colour without BRIGHT */
};

/* A Unicode character's code in code page 437, the characters of a PC's text mode, or that of '?'.
 */
uint8_t cp437_from_unicode(uint16_t character);

void add_utf8(struct text *out, uint16_t character);

/* A cell of a kernel's VGA text screen. */
struct cell screen_cell(const struct text_screen *screen, int row, int column);

/* One of its rows, without trailing spaces; and how many rows there are up to the last with text.
 */
void add_screen_row(struct text *text, const struct text_screen *screen, int row);
int rows_with_text(const struct text_screen *screen);
