#include "lib/explain/landmark.h"

#include "lib/explain/cpp.h"
#include "lib/explain/finding.h"

#define EPILOGUE_LIMIT 24u

uint32_t call_last_step(const struct recording *recording, uint32_t index)
{
    const struct call *call = recording_call(recording, index);
    uint32_t end = MIN(call->end, recording->steps);
    return end <= call->first ? call->first : previous_own_step(recording, index, end);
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

/* Compiled code keeps the size of its frame, but for the arguments of its calls and for a VLA. */
static bool may_shrink(const struct recording *recording, const struct call *call)
{
    if (!(call_flags(recording, call) & FUNCTION_HAS_DEBUG_INFO))
        return true;
    struct map_span span = recording->map.functions[call->function].variables;
    for (uint32_t i = span.first; i < span.first + span.count; i++)
        if (recording->map.variables[i].bound.count)
            return true;
    return false;
}

/* The call's step before `last` that gives up the lowest stack pointer, unless that is no lower
 * than at `last`, or only the end of some arguments. */
static uint32_t lowest_step(const struct recording *recording, uint32_t index, uint32_t last)
{
    const struct call *call = recording_call(recording, index);
    bool is_compiled = call_flags(recording, call) & FUNCTION_HAS_DEBUG_INFO;
    word_t lowest = states_get(&recording->states, last).general[REG_SP], sp_of_call = 0;
    uint32_t best = last;
    struct state_reader at;
    for (states_seek(&at, &recording->states, call->first); at.index < last;) {
        if (at.state.call != index) {
            uint32_t end = at.state.call == NO_CALL
                               ? last
                               : recording_call(recording, (uint32_t)at.state.call)->end;
            states_seek(&at, &recording->states, MIN(end, last));
            continue;
        }
        const struct map_instruction *instruction = code_at(&recording->code, at.state.pc);
        unsigned operation = instruction ? instruction->operation : OPERATION_OTHER;
        word_t sp = at.state.general[REG_SP];
        states_next(&at);
        bool is_pop = operation == OPERATION_POP || operation == OPERATION_POP_ALL;
        bool gives_up = is_compiled ? operation == OPERATION_MOVE : is_pop || sp != sp_of_call;
        if (operation == OPERATION_CALL) {
            sp_of_call = sp;
        } else if (gives_up && sp < lowest && at.state.general[REG_SP] > sp &&
                   at.state.call == index) {
            lowest = sp;
            best = at.index - 1;
        }
    }
    return best;
}

uint32_t call_fullest(const struct recording *recording, uint32_t index)
{
    const struct call *call = recording_call(recording, index);
    uint32_t step = call_epilogue(recording, index);
    if (call_flags(recording, call) & FUNCTION_IN_CPP && call->end != NO_STEP)
        step = before_destructors(recording, index, step);
    return may_shrink(recording, call) ? lowest_step(recording, index, step) : step;
}

uint32_t call_landmark(const struct recording *recording, uint32_t index)
{
    const struct call *call = recording_call(recording, index);
    uint32_t step = call_fullest(recording, index);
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

/* In C++, "area" and "Circle::area" both name shapes::Circle::area, and "twice" names twice<int>.
 */
static bool names_function(const struct map *map, uint32_t string, struct bytes name)
{
    const char *whole = map_string(map, string);
    int brackets = 0;
    for (const char *at = whole; *at; at++) {
        bool starts_name = at == whole || (at - whole > 2 && at[-1] == ':' && at[-2] == ':');
        if (starts_name && brackets <= 0 && strncmp(at, (const char *)name.data, name.size) == 0 &&
            (!at[name.size] || (at[name.size] == '<' && whole[strlen(whole) - 1] == '>')))
            return true;
        brackets += (*at == '<') - (*at == '>');
    }
    return false;
}

static bool was_inlined(const struct map *map, struct bytes name)
{
    for (uint32_t i = 0; i < map_count(map, MAP_SCOPES); i++)
        if (names_function(map, map->scopes[i].inlined, name))
            return true;
    return false;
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
    uint32_t index = (uint32_t)states_get(&recording->states, step).call;
    if (step == recording_call(recording, index)->first)
        return true;
    const struct map_instruction *before =
        step_instruction(recording, previous_own_step(recording, index, step));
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
        if (function != MAP_NONE && names_function(map, map->functions[function].name, name) &&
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
        problem = was_inlined(&recording->map, name) ? "the optimiser inlined it, so it has no call"
                                                     : "no function of that name was called";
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
