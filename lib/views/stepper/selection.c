/* Choosing a slot, a global or a block's field, and finding it again at another step. */
#include "lib/scene/kept.h"
#include "lib/scene/words.h"
#include "lib/views/stepper/viewer.h"

static const struct row *slot_in(const struct frame *frame, word_t address)
{
    const struct band *band = kept_band(frame);
    return row_at(band->rows, band->count, address);
}

const struct row *selected_slot(const struct viewer *viewer)
{
    struct frame frame;
    word_t address = viewer->selection.address;
    bool is_live = viewer->selection.size && (frame_containing(&frame, &viewer->now, address) ||
                                              frame_first(&frame, &viewer->now));
    return is_live ? slot_in(&frame, address) : NULL;
}

struct global selected_global(const struct viewer *viewer)
{
    return viewer->selection.size ? global_at(&viewer->now, viewer->selection.address)
                                  : (struct global){0};
}

const struct row *selected_field(const struct viewer *viewer)
{
    const struct heap_scene *heap = viewer->heap;
    return viewer->selection.size && !selected_slot(viewer)
               ? row_at(heap->rows, heap->row_count, viewer->selection.address)
               : NULL;
}

void select_field(struct viewer *viewer, int distance)
{
    const struct heap_scene *heap = viewer->heap;
    const struct row *row = selected_field(viewer);
    if (!heap->row_count)
        return;
    int last = (int)heap->row_count - 1,
        index = row ? MAX(MIN((int)(row - heap->rows) + distance, last), 0) : 0;
    while (!heap->rows[index].size && index && index < last)
        index += distance < 0 ? -1 : 1;
    viewer->selection = (struct selection){heap->rows[index].address, heap->rows[index].size};
}

static const struct row *selected_row(const struct viewer *viewer)
{
    const struct row *field = selected_field(viewer);
    return field ? field : selected_slot(viewer);
}

static void select_at(struct viewer *viewer, const struct frame *frame, word_t address)
{
    const struct row *slot = slot_in(frame, address);
    if (slot)
        viewer->selection = (struct selection){slot->address, slot->size};
}

/* Moves to the next frame that has any bytes. */
static bool next_frame(struct frame *frame, bool higher)
{
    do {
        if (!(higher ? frame_above : frame_below)(frame))
            return false;
    } while (frame->low >= frame->high);
    return true;
}

static void select_first(struct viewer *viewer)
{
    struct frame frame = viewer->innermost;
    if (!viewer->has_frame || (frame.low >= frame.high && !next_frame(&frame, true)))
        return;
    const struct band *band = kept_band(&frame);
    for (const struct row *slot = band->rows; slot < band->rows + band->count; slot++) {
        if (slot->marks & (MARK_DAMAGED | MARK_MISWRITTEN)) {
            select_at(viewer, &frame, slot->address);
            return;
        }
    }
    word_t sp = viewer->now.state.general[REG_SP];
    select_at(viewer, &frame, sp >= frame.low && sp < frame.high ? sp : frame.low);
}

void select_slot(struct viewer *viewer, bool higher)
{
    const struct row *slot = selected_slot(viewer);
    if (!slot) {
        select_first(viewer);
        return;
    }
    struct frame frame = slot->band->frame;
    word_t next = higher ? slot->address + slot->size : slot->address - 1;
    if (next >= frame.low && next < frame.high)
        select_at(viewer, &frame, next);
    else if (next_frame(&frame, higher))
        select_at(viewer, &frame, higher ? frame.low : frame.high - 1);
}

void select_frame(struct viewer *viewer, bool higher)
{
    const struct row *slot = selected_slot(viewer);
    struct frame frame = slot ? slot->band->frame : viewer->innermost;
    if (!slot)
        select_first(viewer);
    else if (next_frame(&frame, higher))
        select_at(viewer, &frame, MAX(return_slot(frame.activation.call), frame.low));
}

/* A global without bytes, or another name for the same ones, could not be found again. */
static bool can_be_selected(const struct moment *now, struct global global)
{
    return global_at(now, global.address).row == global.row;
}

void select_global(struct viewer *viewer, int distance)
{
    struct global selected = selected_global(viewer);
    int wanted = selected.row ? distance : 0;
    FOR_EACH_GLOBAL (global, &viewer->now, 0)
        wanted += global.number < selected.number && can_be_selected(&viewer->now, global);
    FOR_EACH_GLOBAL (global, &viewer->now, 0) {
        if (!can_be_selected(&viewer->now, global))
            continue;
        viewer->selection = (struct selection){global.address, global.row->size};
        if (wanted-- <= 0)
            return;
    }
}

struct selection selection_extent(const struct viewer *viewer)
{
    enum { SHORT_VARIABLE = 256 };
    const struct row *row = selected_row(viewer);
    if (!row)
        return viewer->selection;
    struct row shown = row->whole.size <= SHORT_VARIABLE ? row_whole(row) : *row;
    return (struct selection){shown.address, shown.size};
}

uint32_t selection_stamp(const struct viewer *viewer)
{
    const struct row *slot = selected_row(viewer);
    return slot ? slot->stamp
                : history_stamp(&viewer->now.recording->history, viewer->now.step,
                                viewer->selection.address, viewer->selection.size);
}

static void describe_writer(struct text *text, const struct viewer *viewer, bool is_stale)
{
    const struct recording *recording = viewer->now.recording;
    uint32_t stamp = selection_stamp(viewer);
    if (!stamp)
        return;
    text_printf(text, " %s step %d, ", is_stale ? "Its old contents are from" : "Last written by",
                step_number(recording, stamp - 1));
    bool is_diverted = step_diversions(recording, stamp - 1),
         is_folded = step_ran_library(recording, stamp - 1);
    text_add(text, is_kernel(recording) && is_folded     ? "code that is not stepped, from "
                   : is_kernel(recording) && is_diverted ? "the CPU, for an interrupt at "
                   : is_diverted                         ? "the kernel or a library, from "
                   : is_folded                           ? "a library call at "
                                                         : "at ");
    add_code(text, recording, states_get(&recording->states, stamp - 1).pc, false);
    text_add(text, ".");
}

void describe_selection(struct text *text, const struct viewer *viewer)
{
    struct global global = selected_global(viewer);
    const struct row *row = selected_row(viewer);
    if (row && row->kind == ROW_FIELD) {
        const struct block *block = row->field.block;
        text_printf(text, "%" PRIxWORD " in block %u, from %s: ", row->address, block->number,
                    PHRASE(block_event, viewer->now.recording, block->object.born, false));
        row_meaning(text, row);
    } else if (row) {
        text_printf(text, "%" PRIxWORD " in %s%s: ", row->address, PHRASE(band_name, row->band),
                    row->slot.kind == SLOT_ARGUMENT && row->slot.variable ? ", an argument" : "");
        row_meaning(text, row);
    } else if (global.row) {
        text_printf(text, "%" PRIxWORD ": ", viewer->selection.address);
        add_global(text, &viewer->now, global.row, global.address);
    } else {
        text_printf(text, "%" PRIxWORD " is in no %s at this step", viewer->selection.address,
                    is_on_stack(viewer->selection.address) || !viewer->now.recording->blocks.count
                        ? "frame"
                        : "frame or block shown");
    }
    text_add(text, ".");
    describe_writer(text, viewer, row && row->marks & MARK_UNWRITTEN);
}
