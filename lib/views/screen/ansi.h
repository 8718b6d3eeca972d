/* Drawing a grid on an ANSI terminal. A serial line carries 11 KB a second, so only the cells that
 * changed are sent. */
#pragma once

#include "lib/views/screen/grid.h"

/* Large: keep it static. All zeros is a terminal that may show anything. */
struct terminal {
    struct grid shown;
    int column, row; /* the cursor */
    uint8_t foreground, background;
};

/* Adds the bytes that make the terminal show `grid`. */
void ansi_update(struct text *out, struct terminal *terminal, const struct grid *grid);

/* Makes the next update start from a cleared screen. */
void ansi_forget(struct terminal *terminal);

/* Adds the bytes that leave the terminal clear and in its usual modes. */
void ansi_restore(struct text *out, struct terminal *terminal);
