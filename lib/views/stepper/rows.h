/* A frame as rows of the stack pane, highest address first.
 *
 * A frame's heading stands at its return address, below its stack arguments. So when a CALL turns
 * outgoing slots into the callee's arguments, they stay on the rows where they were. */
#pragma once

#include "lib/explain/held.h"
#include "lib/explain/slot.h"
#include "lib/views/screen/grid.h"
#include "lib/views/stepper/viewer.h"

enum row_kind {
    ROW_LIBRARY, /* stands for the library's frames above this one */
    ROW_HEADING,
    ROW_HELD,   /* a value in a register */
    ROW_SLOT,   /* a slot, or one word of it */
    ROW_ELIDED, /* the middle of a long slot */
};

struct row {
    uint8_t kind;
    uint16_t index;        /* of its slot or held value */
    uint32_t offset, size; /* the part of the slot */
};

#define ROWS_IN_SLOT 8u

/* Large: keep it static. */
struct rows {
    struct frame frame;
    const struct slots *slots; /* see labels_of */
    struct held held[HELD_LIMIT];
    struct row list[SLOT_LIMIT * ROWS_IN_SLOT + HELD_LIMIT + 2];
    int count;
};

/* In a `tall` pane, longer slots are shown word by word. */
void rows_build(struct rows *rows, const struct frame *frame, bool tall);

/* The row that shows `address`, or -1. */
int rows_find(const struct rows *rows, word_t address);

/* row.c. The pen is at the start of the row, and its area begins with the dividing line. */
void draw_row(struct pen *pen, const struct viewer *viewer, const struct rows *rows, int index);
void draw_column_titles(struct pen *pen);

/* The rest of a row whose sign is drawn, in the pen's style. */
void draw_dead_row(struct pen *pen, const struct moment *now, word_t address, uint32_t size,
                   const char *meaning);
