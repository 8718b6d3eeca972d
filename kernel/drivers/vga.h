/* VGA text mode. Only screen.c uses it. */
#pragma once

#include "lib/views/screen/cell.h"

#include <stdbool.h>

enum { VGA_COLUMNS = 80, VGA_ROWS = 25 };

/* False if there is no VGA. */
bool vga_init(void);

void vga_draw(unsigned column, unsigned row, struct cell cell);
