/* In text mode the card draws from an array of 16-bit cells: a character and two colours. */
#include "kernel/drivers/vga.h"

#include "kernel/base/layout.h"
#include "kernel/cpu/x86.h"
#include "lib/views/screen/cp437.h"

enum { TEXT_MEMORY = 0xb8000, INDEX = 0x3d4, DATA = 0x3d5 };
enum { CURSOR_SHAPE = 0x0a, CURSOR_HIDDEN = 0x20 };

bool vga_init(void)
{
    port_write8(INDEX, CURSOR_SHAPE);
    port_write8(DATA, CURSOR_HIDDEN);
    return port_read8(DATA) == CURSOR_HIDDEN;
}

/* VGA has blue in the lowest bit, where ANSI has red. */
static unsigned vga_colour(unsigned colour)
{
    return (colour & (GREEN | BRIGHT)) | (colour & RED ? BLUE : 0) | (colour & BLUE ? RED : 0);
}

void vga_draw(unsigned column, unsigned row, struct cell cell)
{
    volatile uint16_t *cells = direct_map(TEXT_MEMORY);
    cells[row * VGA_COLUMNS + column] =
        (uint16_t)(vga_colour(cell.background) << 12 | vga_colour(cell.foreground) << 8 |
                   cp437_from_unicode(cell.character));
}
