/* The EBP-chain walker, for the kernel's own stack and for a program's.
 *
 * It relies on this prologue, which leaves [ebp] = the caller's ebp and the return address in the
 * word above it:
 *
 *     push %ebp
 *     mov  %esp,%ebp
 *
 * It trusts nothing that it reads: each link must be aligned, inside the stack, and higher than
 * the one before, so a walk always ends. */
#pragma once

#include "lib/base/machine.h"

enum walk_stop {
    WALK_GOING,
    WALK_END, /* a zero link: the normal end of a chain */
    WALK_MISALIGNED,
    WALK_OUT_OF_BOUNDS,
    WALK_WRONG_DIRECTION,
};

struct walker {
    /* Set by the caller. `read` is only asked for words inside [low, high). */
    word_t (*read)(const void *context, word_t address);
    const void *context;
    word_t low, high;
    word_t link; /* the frame pointer to visit next; after a stop, the one that was refused */

    /* Zero at first, then set by walker_next. */
    word_t frame, return_address;
    enum walk_stop stop;
};

/* Moves to the next frame. False, with the reason in `stop`, when there is none. */
bool walker_next(struct walker *walker);

/* Completes "the next link ...": "is 0, which ends the chain", "is outside the stack". */
const char *walk_stop_reason(enum walk_stop stop);
