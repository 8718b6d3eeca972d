#include "lib/views/stepper/selection.h"

#include "lib/explain/names.h"
#include "lib/explain/value.h"
#include "lib/views/stepper/labels.h"

bool selected_slot(const struct viewer *viewer, struct frame *frame, struct slot *slot)
{
    const struct selection *selection = &viewer->selection;
    if (!selection->size || !frame_containing(frame, &viewer->now, selection->address))
        return false;
    const struct slot *found = slot_at(labels_of(frame), selection->address);
    if (found)
        *slot = *found;
    return found;
}

const struct map_global *selected_global(const struct viewer *viewer)
{
    const struct map *map = &viewer->now.recording->map;
    return viewer->selection.size ? map_global_at(map, viewer->selection.address) : NULL;
}

static void select_at(struct viewer *viewer, const struct frame *frame, word_t address)
{
    const struct slot *slot = slot_at(labels_of(frame), address);
    if (slot)
        viewer->selection = (struct selection){slot->address, slot->size};
}

/* Moves to the next frame that has any bytes. */
static bool next_frame(struct frame *frame, bool higher)
{
    do {
        uint32_t depth = frame->activation.call->depth;
        if (!(higher ? frame_outer(frame) : frame_at_depth(frame, frame->moment, depth + 1)))
            return false;
    } while (frame->low >= frame->high);
    return true;
}

static void select_first(struct viewer *viewer)
{
    struct frame frame = viewer->innermost;
    if (!viewer->has_frame || (frame.low >= frame.high && !next_frame(&frame, true)))
        return;
    const struct slots *slots = labels_of(&frame);
    for (const struct slot *slot = slots->list; slot < slots->list + slots->count; slot++) {
        if (slot_is_damaged(&frame, slot)) {
            select_at(viewer, &frame, slot->address);
            return;
        }
    }
    word_t sp = viewer->now.state.general[REG_SP];
    select_at(viewer, &frame, sp >= frame.low && sp < frame.high ? sp : frame.low);
}

void select_slot(struct viewer *viewer, bool higher)
{
    struct frame frame;
    struct slot slot;
    if (!selected_slot(viewer, &frame, &slot)) {
        select_first(viewer);
        return;
    }
    word_t next = higher ? slot.address + slot.size : slot.address - 1;
    if (next >= frame.low && next < frame.high)
        select_at(viewer, &frame, next);
    else if (next_frame(&frame, higher))
        select_at(viewer, &frame, higher ? frame.low : frame.high - 1);
}

void select_frame(struct viewer *viewer, bool higher)
{
    struct frame frame;
    struct slot slot;
    if (!selected_slot(viewer, &frame, &slot))
        select_first(viewer);
    else if (next_frame(&frame, higher))
        select_at(viewer, &frame, MAX(frame.activation.call->cfa - WORD, frame.low));
}

void select_global(struct viewer *viewer, int distance)
{
    const struct map *map = &viewer->now.recording->map;
    const struct map_global *global = selected_global(viewer);
    int count = (int)map_count(map, MAP_GLOBALS);
    int index = global ? MAX(MIN((int)(global - map->globals) + distance, count - 1), 0) : 0;
    /* A global without bytes, or another name for the same ones, cannot be found again. */
    for (; index >= 0 && index < count; index += distance < 0 && global ? -1 : 1) {
        word_t address = map->base + map->globals[index].place;
        if (map_global_at(map, address) == &map->globals[index]) {
            viewer->selection = (struct selection){address, map->globals[index].size};
            return;
        }
    }
}

struct selection selection_extent(const struct viewer *viewer)
{
    struct frame frame;
    struct slot slot;
    return selected_slot(viewer, &frame, &slot) ? (struct selection){slot.address, slot.size}
                                                : viewer->selection;
}

uint32_t selection_stamp(const struct viewer *viewer)
{
    struct frame frame;
    struct slot slot;
    if (selected_slot(viewer, &frame, &slot))
        return slot.stamp;
    return history_stamp(&viewer->now.recording->history, viewer->now.step,
                         viewer->selection.address, viewer->selection.size);
}

static void describe_writer(struct text *text, const struct viewer *viewer, bool is_stale)
{
    const struct recording *recording = viewer->now.recording;
    uint32_t stamp = selection_stamp(viewer);
    if (!stamp)
        return;
    struct moment writer;
    moment_at(&writer, recording, stamp - 1);
    text_printf(text, " %s step %u, ", is_stale ? "Its old contents are from" : "Last written by",
                stamp - 1);
    text_add(text, step_ran_library(recording, stamp - 1) ? "a library call at " : "at ");
    if (!add_code_name(text, recording, writer.state.pc, false))
        text_printf(text, "%" PRIxWORD, writer.state.pc);
    text_add(text, ".");
}

void describe_selection(struct text *text, const struct viewer *viewer)
{
    struct frame frame;
    struct slot slot;
    const struct map_global *global = selected_global(viewer);
    bool is_slot = selected_slot(viewer, &frame, &slot);
    if (is_slot) {
        text_printf(text, "%" PRIxWORD " in ", slot.address);
        add_call_name(text, viewer->now.recording, frame.activation.call);
        text_add(text, slot.kind == SLOT_ARGUMENT && slot.variable ? ", an argument: " : ": ");
        slot_meaning(text, &frame, &slot);
    } else if (global) {
        text_printf(text, "%" PRIxWORD ": ", viewer->selection.address);
        add_global(text, &viewer->now, global);
    } else {
        text_printf(text, "%" PRIxWORD " is in no frame at this step", viewer->selection.address);
    }
    text_add(text, ".");
    describe_writer(text, viewer, is_slot && slot.written == WRITTEN_NO);
}
