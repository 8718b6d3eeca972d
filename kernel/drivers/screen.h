/* The PC's screen as a grid of cells, on VGA text or a framebuffer. */
#pragma once

#include "lib/views/screen/cell.h"

struct boot_info;
void screen_init(const struct boot_info *boot);

/* At least 80 by 25; both 0 when there is no screen. */
unsigned screen_columns(void);
unsigned screen_rows(void);

/* Draws a cell unless it is already there. Cells outside the screen are ignored. */
void screen_put(unsigned column, unsigned row, struct cell cell);
