#include "lib/record/replay/replay.h"

#include "lib/record/replay/arrival.h"
#include "lib/record/replay/diversion.h"
#include "lib/record/replay/frame_use.h"
#include "lib/record/replay/interrupts.h"
#include "lib/record/replay/returns.h"
#include "lib/record/replay/transfers.h"

bool (*time_is_up)(bool begins);

/* The tape has a store's bytes; the instruction's operands say where they went. */
static void replay_memory(struct recording *recording, const struct step *step)
{
    struct history *history = &recording->history;
    const struct map_access *access = step->instruction->accesses;
    const struct map_access *end = access + step->instruction->access_count;
    uint32_t stamp = step->after.index;
    FOR_EACH_EVENT (event, step) {
        if (is_store(*event)) {
            while (access < end && !(access->flags & ACCESS_WRITE))
                access++;
            if (access < end)
                history_write(history, access_address(&recording->map, access++, &step->before),
                              event + 1, *event - TAG_STORE, stamp);
        } else if (is_page(*event)) {
            history_take_page(history, event, stamp);
        } else if (*event == TAG_UNMAP) {
            history_unmap(history, event_word(event), stamp);
        } else if (*event == TAG_MOVE) {
            history_move(history, event_word(event), stamp);
        }
    }
}

static bool add_state(struct call_stack *stack, struct step *step)
{
    struct recording *recording = stack->recording;
    return !recording->arena.exhausted &&
           states_add(&recording->states, &step->after, stack->top ? stack->top->index : NO_CALL,
                      &recording->arena);
}

static bool replay_start(struct recording *recording, struct call_stack *stack, struct step *step)
{
    uint64_t room = code_room(&recording->map);
    void *code = room <= INT32_MAX ? arena_take(&recording->arena, (size_t)room) : NULL;
    size_t functions = map_count(&recording->map, MAP_FUNCTIONS);
    bool *has_run = arena_take(&recording->arena, functions + 1);
    if (!code || !has_run || !history_init(&recording->history, &recording->arena))
        return false;
    recording->has_run = memset(has_run, false, functions);
    code_index(&recording->code, &recording->map, code);

    step_read_start(step, recording);
    replay_memory(recording, step);
    follow_thread_areas(recording, step, 0);
    if (!calls_begin(stack, recording, step->after.state.general[REG_SP]))
        return false;
    uint32_t function = step_coming(step, recording)->function;
    if (recording->map.header->start_kind == START_AT_ENTRY)
        calls_enter(stack, ORIGIN_ENTRY, function, step->after.state.general);
    else
        calls_enter_from_library(stack, function, step->after.state.general);
    return add_state(stack, step);
}

static void replay_step(struct call_stack *stack, const struct step *step)
{
    struct recording *recording = stack->recording;
    if (step->passage.has_stores || step->passage.has_pages)
        replay_memory(recording, step);
    if (step->instruction->operation == OPERATION_RETURN)
        note_detour(stack, step);
    if (is_kernel(recording) && follow_interrupts(stack, step)) {
        /* The calls are those of the coming state. */
    } else if (step->passage.has_left && !is_kernel(recording) && is_diverted(stack, step)) {
        note_frame_use(recording, stack->top, step);
        follow_diversion(stack, step);
    } else if (step_completed(step)) {
        struct arrival arrival = find_arrival(stack, step);
        if (arrival.stack == stack->number || step->passage.has_left)
            note_frame_use(recording, stack->top, step);
        calls_follow(stack, step, arrival);
    }
}

/* Other stacks and other code are told apart by their mappings, which are known only at the end. */
static bool must_wait(const struct recording *recording, const struct step *step)
{
    return recording->parcel.facts.is_piece &&
           (step->passage.diversions || !is_on_stack(step->left->general[REG_SP]) ||
            !is_on_stack(step->after.state.general[REG_SP]) ||
            !code_at(&recording->code, step->after.state.pc));
}

/* False when memory has run out. */
static bool replay(struct recording *recording)
{
    static struct call_stack stack;
    const uint8_t *end = recording->states.tape.data + recording->states.tape.size;
    struct step step = {0};
    if (recording->states.count)
        states_seek(&step.after, &recording->states, recording->steps);
    else if (!replay_start(recording, &stack, &step))
        return false;
    bool is_late = false;
    while (step.after.next < end && !step.passage.is_unfinished && !is_late) {
        step_read(&step, recording);
        if (must_wait(recording, &step))
            break;
        replay_step(&stack, &step);
        if (!add_state(&stack, &step))
            return false;
        is_late = is_late_after(&step, recording->steps) && step.after.next < end;
    }
    if (recording->parcel.facts.is_piece)
        return true;
    recording->is_late = is_late;
    if (is_late)
        recording->cut = CUT_BY_TIME;
    note_last_stack(&stack);
    if (step.passage.is_unfinished && step.passage.has_left) {
        recording->pending_step = stack.top ? stack.top->step : NO_STEP;
        recording->ends_in_library = step.passage.ran_library;
    }
    return true;
}

void recording_begin(struct recording *recording, const struct map *map, void *(*take)(size_t size))
{
    static uint32_t recordings;
    *recording = (struct recording){
        .number = ++recordings,
        .map = *map,
        .arena.take = take,
        .first_frame = {.function = MAP_NONE,
                        .parent = NO_CALL,
                        .far_parent = NO_CALL,
                        .detour = NO_STEP,
                        .body = NO_STEP,
                        .end = NO_STEP,
                        .saves = NO_SAVE,
                        .interrupt = NO_INTERRUPT,
                        .origin = ORIGIN_ENTRY},
        .pending_step = NO_STEP,
        .findings.ignored = map->header->ignored,
    };
}

static void take_parcel(struct recording *recording, const struct parcel *parcel)
{
    const struct run_facts *facts = &parcel->facts;
    recording->parcel = *parcel;
    recording->states.tape = parcel->parts[PART_TAPE];
    recording->all_steps = facts->steps;
    recording->cut = facts->cut;
    recording->first_frame.cfa = facts->first_stack.starts[FIRST_ARGC];
    recording->outcome = facts->outcome;
    recording->final_pc = facts->final_pc;
    recording->final_sp = facts->final_sp;
    recording->no_nx = facts->no_nx[0] ? recording->parcel.facts.no_nx : NULL;
    output_unpack(&recording->output, parcel);
}

void recording_replay(struct recording *recording, const struct parcel *parcel)
{
    bool has_run_out = recording->cut == CUT_BY_MEMORY;
    take_parcel(recording, parcel);
    if (has_run_out || (recording->states.tape.size && !replay(recording)))
        recording->cut = CUT_BY_MEMORY;
    recording->steps = recording->states.count ? recording->states.count - 1 : 0;
    recording->step_zero = has_reached_main(recording) ? parcel->facts.before_main : 0;

    /* A step that ran out of memory half way is not part of the recording. */
    while (recording->calls.count &&
           recording_call(recording, recording->calls.count - 1)->first >= recording->states.count)
        recording->calls.count--;
}
