#include "lib/check/objects/labels.h"

#include "lib/record/moment/own_steps.h"

#define PADDING 8u /* a label's bytes go up to the next label, which may be aligned */

static word_t label_end(const struct map *map, const struct map_global *label)
{
    return map->base + label->place + label->size;
}

/* A second name for the same address may stand for a whole group of variables. */
static const struct map_global *label_at(const struct map *map, word_t address)
{
    const struct map_global *label = map_global_at(map, address);
    return label && map->base + label->place == address && !label->has_alias ? label : NULL;
}

/* Whether a store has put a number into `size` bytes, and only its sign behind them. Any other may
 * well be meant to fill the next label too. */
static bool is_widened(const struct pass *pass, struct reach reach, word_t size)
{
    int8_t bytes[sizeof(uint64_t)];
    word_t length = reach.size;
    if (length > sizeof bytes)
        return false;
    history_read(&pass->recording->history, pass_stamp(pass), reach.address, bytes, length);
    int8_t sign = bytes[length - 1] < 0 ? -1 : 0;
    while (length && bytes[length - 1] == sign)
        length--;
    return length && length <= size;
}

/* Two labels may be the halves of one number, which the program then also reads as one. And only a
 * value that the second was given by itself can be lost. */
static bool is_too_wide(const struct pass *pass, const struct map_global *label, struct reach reach)
{
    const struct recording *recording = pass->recording;
    const struct history *history = &recording->history;
    word_t end = label_end(&recording->map, label);
    const struct map_global *next = map_global_at(&recording->map, end);
    if (!reach.is_write || reach.size <= label->size)
        return false;
    if (!label->has_label)
        return true; /* a compiler has given it its size */
    if (!next || !next->widest || label->widest_read > label->size ||
        !(pass->step.instruction->accesses->flags & ACCESS_FLOAT ||
          is_widened(pass, reach, label->size)))
        return false;
    word_t size = MIN(MIN(reach.size - label->size, next->size), WORD);
    word_t old = history_number(history, pass->step.number, end, size);
    uint32_t stamp = history_stamp(history, pass->step.number, end, 1);
    return old != history_number(history, pass_stamp(pass), end, size) &&
           (stamp ? stamp != history_stamp(history, pass->step.number, end - 1, 1) : old);
}

/* The label that the instruction has been going through in even strides, up to this step. */
static const struct map_global *walked_label(const struct pass *pass, word_t address)
{
    const struct map *map = &pass->recording->map;
    struct stroll *stroll = &pass_site(pass)->stroll, before = *stroll;
    word_t stride = address - before.address;
    bool goes_on = before.call == pass->top->index && address > before.address && before.label &&
                   before.address < label_end(map, before.label) &&
                   (!before.stride || stride == before.stride);
    *stroll = (struct stroll){goes_on ? before.label : map_global_at(map, address), address,
                              goes_on ? stride : 0, pass->top->index, pass->step.number};
    return goes_on && before.stride && !before.label->has_alias ? before.label : NULL;
}

static bool is_by_name(const struct map_instruction *instruction)
{
    return instruction && instruction->access_count && instruction->accesses->base == REG_NONE &&
           instruction->accesses->index == REG_NONE;
}

/* Whether the loop has compared its index with the variable, in the round that began at `since`. */
static bool is_limit(const struct pass *pass, word_t variable, uint32_t since)
{
    const struct map_access *access = pass->step.instruction->accesses;
    uint8_t index = access->index == REG_NONE ? access->base : access->index;
    struct own_steps steps;
    own_steps_begin(&steps, pass->recording, since);
    while (own_steps_next(&steps) && steps.at.index < pass->step.number) {
        const struct map_instruction *at = steps.instruction;
        if (is_by_name(at) && at->operation == OPERATION_COMPARE &&
            (at->transfer.from.place == index || at->transfer.other.place == index) &&
            access_address(&pass->recording->map, at->accesses, &steps.at.state) == variable)
            return true;
    }
    return false;
}

/* Whether one instruction has written the variable in that round, and changes it in the next. */
static bool is_running(const struct pass *pass, word_t variable, word_t size, uint32_t since)
{
    const struct recording *recording = pass->recording;
    const struct history *history = &recording->history;
    uint32_t now = pass_stamp(pass), then = MIN(now + (now - since), recording->steps);
    uint32_t last = history_stamp(history, pass->step.number, variable, size);
    uint32_t next = history_stamp(history, then, variable, size);
    const struct map_instruction *writer =
        last > since && next > now ? step_instruction(recording, last - 1) : NULL;
    return is_by_name(writer) && writer == step_instruction(recording, next - 1) &&
           history_number(history, now, variable, size) !=
               history_number(history, then, variable, size);
}

/* A table may go on under another label, such as its sentinel's, and a text under that of a digit
 * which is filled in. So the loop itself must have another use for the variable. A walk from a
 * single variable is meant for the group that it begins. */
static bool runs_into_variable(const struct pass *pass, const struct map_global *array,
                               struct reach reach, uint32_t since)
{
    const struct map *map = &pass->recording->map;
    word_t end = label_end(map, array);
    bool is_outside = reach.address + (reach.is_write ? reach.size : 1) > end;
    const struct map_global *next = is_outside ? map_global_at(map, end) : NULL;
    return next && next->widest && next->size < next->widest + PADDING &&
           reach.address < label_end(map, next) &&
           array->size >= 2 * MAX(reach.size, array->widest) &&
           (reach.is_write || reach.size > 1) &&
           (is_running(pass, end, MIN(next->widest, WORD), since) ||
            (reach.is_write && is_limit(pass, end, since)));
}

bool check_labels(struct pass *pass, const struct value *pointer, struct reach reach)
{
    const struct map *map = &pass->recording->map;
    const struct map_instruction *instruction = pass->step.instruction;
    const struct map_global *label;
    if (is_kernel(pass->recording) || instruction->flags & INSTRUCTION_REPEATS ||
        is_among_frames(pass, reach.address, 1))
        return true;
    if (is_by_name(instruction)) {
        label = label_at(map, reach.address);
        if (!label || !is_too_wide(pass, label, reach))
            return true;
    } else {
        uint32_t since = pass_site(pass)->stroll.step;
        label = walked_label(pass, reach.address);
        if (!label || !runs_into_variable(pass, label, reach, since))
            return true;
    }
    struct object object = object_new(OBJECT_GLOBAL, map->base + label->place, label->size);
    object.row = (uint32_t)(label - map->globals);
    return check_reach(pass, pointer, &object, reach);
}
