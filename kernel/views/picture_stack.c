/* A page shows every frame at every step, and labelling them all each time would be slow. But
 * the labels of an outer frame or a global depend only on its bytes and on what they point to. So
 * they are kept until a step writes to either. */
#include "kernel/views/picture_stack.h"

#include "kernel/views/picture_parts.h"
#include "kernel/views/picture_slots.h"
#include "lib/scene/fold.h"

#define POINTER_REACH 256u  /* a pointer's label may quote the text up to here */
#define SEARCH_LIMIT  1024u /* more bytes than this are not searched for pointers */

struct drawn_frame {
    struct frame frame;
    uint32_t folded; /* how many frames are left out between it and the one before */
    struct labelled labels;
};

/* Innermost first. */
struct drawn_stack {
    struct drawn_frame frames[PICTURE_FRAMES];
    uint32_t count;
};

static bool has_finding(const struct recording *recording, uint32_t step)
{
    for (uint32_t i = 0; i < recording->findings.count; i++) {
        const struct finding *finding = &recording->findings.list[i];
        if (finding->step == step || finding->step == step + 1)
            return true;
    }
    return false;
}

struct change picture_change(const struct moment *before)
{
    const struct recording *recording = before->recording;
    const struct map_instruction *instruction = before->instruction;
    if (!instruction || instruction->flags & (INSTRUCTION_OPAQUE | INSTRUCTION_REPEATS) ||
        step_ran_library(recording, before->step) || has_finding(recording, before->step))
        return ANY_CHANGE;
    struct change change = {0, 0};
    for (unsigned i = 0; i < instruction->access_count; i++) {
        const struct map_access *access = &instruction->accesses[i];
        if (!(access->flags & ACCESS_WRITE))
            continue;
        if (change.high)
            return ANY_CHANGE;
        change.low = access_address(&recording->map, access, &before->state);
        change.high = change.low + access->size;
    }
    return change;
}

static bool is_near(uintptr_t pointer, struct change change)
{
    return pointer < change.high && change.low < pointer + POINTER_REACH;
}

static bool is_stale(const struct labelled *labels, const struct moment *moment, uintptr_t low,
                     uintptr_t high, struct change change)
{
    if (labels->id == NO_PART || labels->points_down || (change.low < high && low < change.high))
        return true;
    /* Whatever points into the innermost frame is labelled at every step anyway. */
    const struct call *innermost = recording_call(moment->recording, moment->state.call);
    if (change.low == change.high || (is_on_stack(change.low) && change.high <= innermost->cfa))
        return false;
    if (labels->has_register_pointer || high - low > SEARCH_LIMIT)
        return true;
    for (uintptr_t at = align_up(low, WORD); at + WORD <= high; at += WORD)
        if (is_near(moment_word(moment, at), change))
            return true;
    return false;
}

static void choose_frames(struct drawn_stack *stack, const struct moment *moment)
{
    uint32_t depths[PICTURE_FRAMES];
    stack->count = shown_depths(moment, depths, PICTURE_FRAMES);
    for (uint32_t i = 0; i < stack->count; i++) {
        stack->frames[i] = (struct drawn_frame){.folded = i ? depths[i - 1] - depths[i] - 1 : 0};
        frame_at_depth(&stack->frames[i].frame, moment, depths[i]);
    }
}

static void inherit_labels(struct drawn_frame *drawn, const struct drawn_stack *before)
{
    const struct frame *frame = &drawn->frame;
    for (uint32_t i = 1; i < before->count; i++) {
        const struct frame *old = &before->frames[i].frame;
        if (old->index == frame->index && old->activation.step == frame->activation.step &&
            old->low == frame->low && old->high == frame->high)
            drawn->labels = before->frames[i].labels;
    }
}

/* While one call stays the innermost, the frames above it stay the same. */
static struct drawn_stack *follow_frames(const struct moment *moment, struct change change)
{
    static struct drawn_stack stacks[2], *stack = stacks;
    bool is_all_new = change.high == UINTPTR_MAX;
    if (!is_all_new && stack->count && stack->frames[0].frame.index == moment->state.call &&
        frame_innermost(&stack->frames[0].frame, moment))
        return stack;
    const struct drawn_stack *before = stack;
    stack = &stacks[before == stacks];
    choose_frames(stack, moment);
    for (uint32_t i = 1; i < stack->count && !is_all_new; i++)
        inherit_labels(&stack->frames[i], before);
    return stack;
}

static uint32_t list_part(const uint32_t *ids, uint32_t count)
{
    field_parts(part_begin("list"), "items", ids, count);
    return part_end();
}

uint32_t picture_stack(const struct moment *moment, struct change change)
{
    struct drawn_stack *stack = follow_frames(moment, change);
    uint32_t ids[2 * PICTURE_FRAMES], count = 0;
    for (uint32_t i = stack->count; i-- > 0;) {
        struct drawn_frame *drawn = &stack->frames[i];
        if (i == 0 || is_stale(&drawn->labels, moment, drawn->frame.low, drawn->frame.high, change))
            drawn->labels = picture_frame(&drawn->frame);
        ids[count++] = drawn->labels.id;
        if (drawn->folded) {
            field_number(part_begin("fold"), "frames", drawn->folded);
            ids[count++] = part_end();
        }
    }
    return list_part(ids, count);
}

uint32_t picture_globals(const struct moment *moment, struct change change)
{
    static struct labelled labels[PICTURE_GLOBALS];
    static uint32_t list;
    const struct map *map = &moment->recording->map;
    uint32_t ids[PICTURE_GLOBALS], count = MIN(map_count(map, MAP_GLOBALS), PICTURE_GLOBALS);
    bool is_all_new = change.high == UINTPTR_MAX || moment->state.call == NO_CALL;
    bool is_changed = is_all_new;
    for (uint32_t i = 0; i < count; i++) {
        const struct map_global *global = &map->globals[i];
        uintptr_t address = map->base + global->place;
        uint32_t old = labels[i].id;
        if (is_all_new || is_stale(&labels[i], moment, address, address + global->size, change))
            labels[i] = picture_global(moment, global);
        is_changed |= labels[i].id != old;
        ids[count - 1 - i] = labels[i].id;
    }
    if (is_changed)
        list = list_part(ids, count);
    return list;
}
