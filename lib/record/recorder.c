#include "lib/record/recorder.h"

#include "lib/record/checks.h"
#include "lib/record/effects.h"

static bool index_instructions(struct recorder *recorder)
{
    struct recording *recording = &recorder->recording;
    const struct map *map = &recording->map;
    uint32_t count = map_count(map, MAP_INSTRUCTIONS);
    if (count == 0)
        return true;
    const struct map_instruction *first = map->instructions, *last = first + count - 1;
    recorder->code_low = map->base + first->place;
    recorder->code_size = last->place - first->place + last->length;
    if (recorder->code_size > SIZE_MAX / 2 / WORD)
        return false;
    recorder->instructions = arena_take(&recording->arena, recorder->code_size * WORD);
    if (!recorder->instructions)
        return false;
    memset(recorder->instructions, 0, recorder->code_size * WORD);
    for (const struct map_instruction *instruction = first; instruction <= last; instruction++)
        recorder->instructions[instruction->place - first->place] = instruction;
    return true;
}

bool recorder_init(struct recorder *recorder, const struct recorder_machine *machine,
                   uint32_t step_limit)
{
    struct recording *recording = &recorder->recording;
    recorder->machine = machine;
    recorder->step_limit = step_limit;
    recorder->written = arena_take(&recording->arena, WRITTEN_MAP_SIZE);
    recorder->is_strict = !(recording->map.header->flags & MAP_INCLUDES_LIBRARY);
    recording->pending_step = NO_STEP;
    return recorder->written && index_instructions(recorder) &&
           history_init(&recording->history, &recording->arena) &&
           states_init(&recording->states, &recording->arena);
}

/* The instruction at `pc` if it is the program's own, else NULL. */
static inline const struct map_instruction *own_instruction(struct recorder *recorder, word_t pc)
{
    if (pc - recorder->code_low < recorder->code_size) {
        const struct map_instruction *instruction = recorder->instructions[pc - recorder->code_low];
        if (instruction)
            return instruction;
        /* A jump into the middle of an own instruction. */
        if (recorder->running && map_instruction_at(&recorder->recording.map, pc))
            return describe_unknown(recorder, pc);
    } else if (is_on_stack(pc) && recorder->machine->is_code(pc)) {
        return describe_unknown(recorder, pc);
    }
    return NULL;
}

static inline bool add_state(struct recorder *recorder, const word_t *general, word_t flags,
                             word_t pc)
{
    struct recording *recording = &recorder->recording;
    states_set(&recording->states, FIELD_CALL, recorder->top ? recorder->top->index : NO_CALL);
    if (!recording->arena.exhausted && states_add(&recording->states, general, flags, pc))
        return true;
    recording->cut = CUT_BY_MEMORY;
    return false;
}

bool recorder_start(struct recorder *recorder, const word_t *general, word_t flags, word_t pc)
{
    const struct map_instruction *first = own_instruction(recorder, pc);
    bool is_entry = recorder->recording.map.header->start_kind == START_AT_ENTRY;
    recorder->running = first ? first : describe_unknown(recorder, pc);
    record_unknown_effects(recorder);
    forget_written(recorder, general[REG_SP] - RED_ZONE, general[REG_SP] + 8 * WORD);
    calls_enter(recorder, is_entry ? ORIGIN_ENTRY : ORIGIN_LIBRARY, recorder->running->function,
                general);
    return add_state(recorder, general, flags, pc);
}

/* Library code has run up to now: takes in what it did. */
static void end_library_step(struct recorder *recorder)
{
    record_unknown_effects(recorder);
    states_set(&recorder->recording.states, FIELD_LIBRARY, recorder_stamp(recorder));
}

static SELDOM void leave_own_code(struct recorder *recorder, unsigned operation,
                                  const word_t *general, word_t pc)
{
    recorder->running = NULL;
    recorder->left_at = recorder->recording.stepped;
    struct live_call *top = recorder->top;
    if (operation == OPERATION_RETURN || !top)
        return;
    top->step = recorder_current_step(recorder);
    bool is_tail_call = operation != OPERATION_CALL && has_return_address(top->call) &&
                        general[REG_SP] == top->call->cfa - WORD;
    if ((operation == OPERATION_CALL || is_tail_call) && recorder->machine->is_code(pc)) {
        check_alignment(recorder, general[REG_SP]);
        if (is_tail_call)
            calls_leave(recorder);
    }
}

/* Whether the innermost call left own code from `function`, which may be a label that it jumped to.
 */
static bool is_waiting_in(const struct recorder *recorder, uint32_t function)
{
    const struct recording *recording = &recorder->recording;
    if (!recorder->top)
        return false;
    word_t pc = states_get(&recording->states, recorder->top->step).pc;
    const struct map_instruction *instruction = map_instruction_at(&recording->map, pc);
    return instruction && instruction->function == function;
}

/* Own code runs again: after a return, after longjmp, or because a library calls it. */
static SELDOM bool enter_own_code(struct recorder *recorder, const struct map_instruction *next,
                                  const word_t *general)
{
    const struct map *map = &recorder->recording.map;
    const struct map_function *function =
        next->function == MAP_NONE ? NULL : &map->functions[next->function];
    /* Start-up files and static libraries share the program's PC thunks. */
    if (function && function->flags & FUNCTION_IS_THUNK)
        return false;
    end_library_step(recorder);
    if (!function || function->place == next->place)
        calls_enter(recorder, ORIGIN_LIBRARY, next->function, general);
    else if (!calls_resume(recorder, next->function) && !is_waiting_in(recorder, next->function))
        calls_enter(recorder, ORIGIN_STRAY, next->function, general);
    return true;
}

/* Follows the own instruction that just ran to where it led. Returns the instruction there. */
static inline const struct map_instruction *follow(struct recorder *recorder, const word_t *general,
                                                   word_t pc)
{
    unsigned operation = recorder->running->operation;
    record_effects(recorder, recorder->running, general);
    if (operation == OPERATION_RETURN) {
        recorder->top->step = recorder_current_step(recorder);
        if (check_return(recorder, general, pc))
            calls_leave(recorder);
        else
            calls_unwind(recorder, general[REG_SP]);
    }
    const struct map_instruction *next = own_instruction(recorder, pc);
    if (!next) {
        leave_own_code(recorder, operation, general, pc);
    } else if (operation == OPERATION_CALL) {
        recorder->top->step = recorder_current_step(recorder);
        calls_enter(recorder, ORIGIN_CALL, next->function, general);
    } else if (!recorder->top || recorder->top->call->function != next->function) {
        /* A RET that lands in any function but a caller has used a forged return address. */
        if (operation == OPERATION_RETURN)
            calls_follow_stray_return(recorder, next->function, general);
        else
            calls_follow_jump(recorder, next->function, general);
    }
    return next;
}

bool recorder_step(struct recorder *recorder, const word_t *general, word_t flags, word_t pc)
{
    struct recording *recording = &recorder->recording;
    recording->stepped++;
    const struct map_instruction *next;
    if (recorder->running) {
        next = follow(recorder, general, pc);
    } else {
        /* longjmp and pthread_exit leave calls behind, and the library may reuse their memory. */
        if (recorder->top && general[REG_SP] >= recorder->top->call->cfa)
            calls_unwind(recorder, general[REG_SP]);
        next = own_instruction(recorder, pc);
        if (next && !enter_own_code(recorder, next, general))
            next = NULL;
    }
    recorder->running = next;
    if (next && !add_state(recorder, general, flags, pc))
        return false;
    if (recording->stepped < recorder->step_limit)
        return true;
    if (!next)
        recorder_stop(recorder, general, flags, pc);
    if (!recording->cut)
        recording->cut = CUT_BY_STEP_LIMIT;
    return false;
}

SELDOM void recorder_stop(struct recorder *recorder, const word_t *general, word_t flags, word_t pc)
{
    struct recording *recording = &recorder->recording;
    if (recorder->running) {
        record_unknown_effects(recorder);
        /* On x86-64 a RET to an impossible address faults before it pops. */
        if (recorder->running->operation == OPERATION_RETURN)
            check_return(recorder, general, 0);
    } else {
        recording->pending_step = recorder->top ? recorder->top->step : NO_STEP;
        recording->pending_length = recording->stepped - recorder->left_at;
        if (recording->pending_length)
            end_library_step(recorder);
    }
    add_state(recorder, general, flags, pc);
}

void recorder_finish(struct recorder *recorder, struct outcome outcome)
{
    struct recording *recording = &recorder->recording;
    recording->outcome = outcome;
    recording->steps = recording->states.count ? recording->states.count - 1 : 0;
    /* A step that ran out of memory half way is not part of the recording. */
    struct findings *findings = &recording->findings;
    while (findings->count && findings->list[findings->count - 1].step >= recording->steps)
        findings->count--;
    while (recording->calls.count &&
           recording_call(recording, recording->calls.count - 1)->first >= recording->states.count)
        recording->calls.count--;
    if (outcome.ending == ENDED_BY_FAULT)
        check_fault(recorder);
}
