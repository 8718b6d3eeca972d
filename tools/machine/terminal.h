/* The user's terminal, lent to the stepper. It is given back on every way out that a process can
 * see, and for as long as Ctrl-Z suspends the command. */
#pragma once

#include "tools/base/error.h"

struct terminal {
    int keys;    /* what the user types */
    int changes; /* an eventfd: the terminal has a new size, or must be drawn again */
};

/* Finds the terminal, and checks that the stepper fits. NULL if not. Changes nothing yet. */
const struct terminal *terminal_open(GError **error);

void terminal_size(unsigned *columns, unsigned *rows);

/* Switches to raw keys and the alternate screen, and back. */
void terminal_borrow(void);
void terminal_return(void);
