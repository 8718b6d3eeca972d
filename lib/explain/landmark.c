#include "lib/explain/landmark.h"

#include "lib/explain/finding.h"

#define EPILOGUE_LIMIT 24u

uint32_t call_last_step(const struct recording *recording, uint32_t index)
{
    const struct call *call = recording_call(recording, index);
    uint32_t end = MIN(call->end, recording->steps);
    if (end <= call->first)
        return call->first;
    struct state state = states_get(&recording->states, end - 1);
    struct pause top = stack_top(recording, call->stack, end - 1, &state);
    if (top.call == index)
        return top.step;
    return recording_call(recording, call_ancestor(recording, top.call, call->depth + 1))
        ->parent_step;
}

static bool restores_save(const struct recording *recording, const struct call *call,
                          const struct map_instruction *instruction, uint32_t step)
{
    if (instruction->access_count != 1)
        return false;
    struct state state = states_get(&recording->states, step);
    word_t address = access_address(&recording->map, &instruction->accesses[0], &state);
    for (uint32_t index = call->saves; index != NO_SAVE;) {
        const struct save *save = recording_save(recording, index);
        if (save->reg == instruction->target && call->cfa - save->below_cfa == address)
            return true;
        index = save->older;
    }
    return false;
}

/* Whether it only works on registers, as an optimiser may do in the middle of an epilogue. */
static bool is_register_work(const struct map_instruction *instruction)
{
    return instruction->target != REG_NONE && instruction->target != REG_SP &&
           (instruction->access_count == 0 || instruction->operation == OPERATION_LOAD_ADDRESS);
}

/* Goes back from a RET or a tail jump over what takes the frame down. An ADD to the stack pointer
 * before a LEAVE only removes a call's arguments, so the room for locals is given up just once. */
static uint32_t epilogue_start(const struct recording *recording, uint32_t index, uint32_t last)
{
    const struct call *call = recording_call(recording, index);
    bool room_is_gone = false;
    uint32_t start = last;
    for (uint32_t step = last; step-- > call->first && last - step < EPILOGUE_LIMIT;) {
        struct moment moment;
        moment_at(&moment, recording, step);
        const struct map_instruction *instruction = moment.instruction;
        if (!instruction || moment.state.call != index || instruction->flags & INSTRUCTION_PROLOGUE)
            break;
        unsigned operation = instruction->operation;
        if (operation == OPERATION_LEAVE || instruction->target == REG_SP) {
            if (room_is_gone && operation == OPERATION_ADD)
                break;
            room_is_gone = true;
            start = step;
        } else if (operation == OPERATION_POP || operation == OPERATION_POP_ALL ||
                   restores_save(recording, call, instruction, step)) {
            start = step;
        } else if (!(call_flags(recording, call) & FUNCTION_OPTIMIZED &&
                     is_register_work(instruction))) {
            break;
        }
    }
    return start;
}

uint32_t call_epilogue(const struct recording *recording, uint32_t index)
{
    uint32_t step = call_last_step(recording, index);
    const struct map_instruction *last = step_instruction(recording, step);
    bool returns =
        last && last->operation != OPERATION_CALL && step < recording->steps &&
        (last->operation == OPERATION_RETURN || recording_call(recording, index)->end == step + 1);
    return returns ? epilogue_start(recording, index, step) : step;
}

uint32_t call_landmark(const struct recording *recording, uint32_t index)
{
    const struct call *call = recording_call(recording, index);
    uint32_t step = call_epilogue(recording, index);
    for (uint32_t i = 0; i < recording->findings.count; i++) {
        uint32_t found = recording->findings.list[i].step;
        if (found >= call->first && found < step &&
            states_get(&recording->states, found).call == index)
            return found;
    }
    return step;
}

uint32_t deepest_call(const struct recording *recording)
{
    uint32_t deepest = 0, depth = 0;
    for (uint32_t index = 0; index < recording->calls.count; index++) {
        const struct call *call = recording_call(recording, index);
        if (call->depth > depth && call->function != MAP_NONE &&
            !(call_flags(recording, call) & FUNCTION_IS_THUNK)) {
            deepest = index;
            depth = call->depth;
        }
    }
    return deepest;
}

uint32_t default_landmark(const struct recording *recording)
{
    if (recording->findings.count && recording->findings.list[0].step != NO_STEP)
        return finding_moment(&recording->findings.list[0]);
    return recording->calls.count ? call_landmark(recording, deepest_call(recording)) : 0;
}

static bool parse_number(struct bytes digits, uint32_t *number)
{
    uint64_t value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (digits.data[i] < '0' || digits.data[i] > '9')
            return false;
        value = MIN(value * 10 + (digits.data[i] - '0'), UINT32_MAX);
    }
    *number = (uint32_t)value;
    return digits.size > 0;
}

static bool is_named(const struct map *map, uint32_t string, struct bytes name)
{
    return strlen(map_string(map, string)) == name.size &&
           memcmp(map_string(map, string), name.data, name.size) == 0;
}

/* What follows the last `separator`; all of `text` if there is none. */
static struct bytes after_last(struct bytes text, uint8_t separator)
{
    size_t start = text.size;
    while (start && text.data[start - 1] != separator)
        start--;
    return (struct bytes){text.data + start, text.size - start};
}

/* A line begins again when control comes to it from another line of the same call, or jumps back
 * within it. A return into the middle of it does not count. */
static bool begins_line(const struct recording *recording, uint32_t step,
                        const struct map_instruction *now)
{
    const struct call *call =
        recording_call(recording, (uint32_t)states_get(&recording->states, step).call);
    if (step == call->first)
        return true;
    uint32_t previous = step - 1;
    uint32_t inner = (uint32_t)states_get(&recording->states, previous).call;
    if (inner != NO_CALL && recording_call(recording, inner)->depth > call->depth)
        previous = recording_call(recording, call_ancestor(recording, inner, call->depth + 1))
                       ->parent_step;
    const struct map_instruction *before = step_instruction(recording, previous);
    return !before || before->line != now->line || before->file != now->file ||
           before->place > now->place;
}

/* These two count `*seen` up to `nth`. */
static uint32_t find_line(const struct recording *recording, struct bytes file, uint32_t line,
                          uint32_t nth, uint32_t *seen)
{
    const struct map *map = &recording->map;
    struct state_reader reader;
    states_seek(&reader, &recording->states, 0);
    do {
        const struct map_instruction *instruction = map_instruction_at(map, reader.state.pc);
        if (instruction && instruction->line == line && instruction->file != MAP_NONE &&
            reader.state.call != NO_CALL &&
            is_named(map, map->files[instruction->file].name, file) &&
            begins_line(recording, reader.index, instruction) && ++*seen == nth)
            return reader.index;
    } while (states_next(&reader));
    return NO_STEP;
}

static uint32_t find_function(const struct recording *recording, struct bytes name, uint32_t nth,
                              uint32_t *seen)
{
    const struct map *map = &recording->map;
    for (uint32_t index = 0; index < recording->calls.count; index++) {
        uint32_t function = recording_call(recording, index)->function;
        if (function != MAP_NONE && is_named(map, map->functions[function].name, name) &&
            ++*seen == nth)
            return call_landmark(recording, index);
    }
    return NO_STEP;
}

/* Takes "#3" off the end of `name`. */
static uint32_t take_ordinal(struct bytes *name)
{
    struct bytes digits = after_last(*name, '#');
    uint32_t nth;
    if (digits.size == name->size || !parse_number(digits, &nth))
        return 1;
    name->size -= digits.size + 1;
    return nth;
}

uint32_t named_landmark(const struct recording *recording, struct bytes name, struct text *error)
{
    const struct bytes whole = name;
    uint32_t nth = take_ordinal(&name), seen = 0, number, step;
    struct bytes tail = after_last(name, ':');
    const char *problem;
    if (parse_number(name, &number)) {
        step = number <= recording->steps && nth == 1 ? number : NO_STEP;
        problem = "there is no such step";
    } else if (parse_number(tail, &number)) {
        struct bytes path = {name.data, name.size - tail.size - 1};
        step = find_line(recording, after_last(path, '/'), number, nth, &seen);
        problem = "no instruction of that line ran";
    } else {
        step = find_function(recording, name, nth, &seen);
        problem = "no function of that name was called";
    }
    if (step != NO_STEP)
        return step;
    text_add_safe(error, (const char *)whole.data, whole.size);
    if (nth == 0)
        text_add(error, ": the first time is #1");
    else if (seen)
        text_printf(error, ": #%u is the last in the %u steps recorded", seen, recording->steps);
    else
        text_printf(error, ": %s in the %u steps recorded", problem, recording->steps);
    return NO_STEP;
}
