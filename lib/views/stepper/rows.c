#include "lib/views/stepper/rows.h"

#include "lib/views/stepper/labels.h"

static void add_row(struct rows *rows, enum row_kind kind, unsigned index, uint32_t offset,
                    uint32_t size)
{
    rows->list[rows->count++] = (struct row){(uint8_t)kind, (uint16_t)index, offset, size};
}

static void add_slot(struct rows *rows, unsigned index, uint32_t most_rows)
{
    const struct slot *slot = &rows->slots->list[index];
    if (slot->kind == SLOT_PADDING || slot->size <= WORD) {
        add_row(rows, ROW_SLOT, index, 0, slot->size);
        return;
    }
    uint32_t last = (uint32_t)align_down(slot->size - 1, WORD);
    add_row(rows, ROW_SLOT, index, last, slot->size - last);
    if (last / WORD >= most_rows)
        add_row(rows, ROW_ELIDED, index, WORD, last - WORD);
    else
        for (uint32_t offset = last - WORD; offset; offset -= WORD)
            add_row(rows, ROW_SLOT, index, offset, WORD);
    add_row(rows, ROW_SLOT, index, 0, WORD);
}

/* Variables pass in and out of registers all the time, so they come last, where that moves no
 * other row. */
void rows_build(struct rows *rows, const struct frame *frame, bool tall)
{
    rows->frame = *frame;
    rows->count = 0;
    rows->slots = labels_of(frame);
    unsigned held_count = frame_held(frame, rows->held), slot = 0;
    uint32_t most_rows = tall ? ROWS_IN_SLOT : ROWS_IN_SLOT / 2;

    if (frame->library_above)
        add_row(rows, ROW_LIBRARY, 0, 0, 0);
    while (slot < rows->slots->count &&
           rows->slots->list[slot].address >= frame->activation.call->cfa)
        add_slot(rows, slot++, most_rows);
    add_row(rows, ROW_HEADING, 0, 0, 0);
    for (unsigned i = 0; i < held_count; i++)
        if (rows->held[i].kind != HELD_VARIABLE)
            add_row(rows, ROW_HELD, i, 0, 0);
    while (slot < rows->slots->count)
        add_slot(rows, slot++, most_rows);
    for (unsigned i = 0; i < held_count; i++)
        if (rows->held[i].kind == HELD_VARIABLE)
            add_row(rows, ROW_HELD, i, 0, 0);
}

int rows_find(const struct rows *rows, word_t address)
{
    for (int i = 0; i < rows->count; i++) {
        const struct row *row = &rows->list[i];
        if (row->size && address - rows->slots->list[row->index].address - row->offset < row->size)
            return i;
    }
    return -1;
}
