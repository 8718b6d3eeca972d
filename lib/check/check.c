#include "lib/check/check.h"

#include "lib/check/convention/boundary.h"
#include "lib/check/convention/convention.h"
#include "lib/check/convention/handlers.h"
#include "lib/check/convention/interruptions.h"
#include "lib/check/convention/kernel_stack.h"
#include "lib/check/convention/overflow.h"
#include "lib/check/convention/results.h"
#include "lib/check/convention/runaway.h"
#include "lib/check/flow/flow.h"
#include "lib/check/library/library.h"
#include "lib/check/library/passing.h"
#include "lib/check/library/threads.h"
#include "lib/check/library/unknown.h"
#include "lib/check/objects/elements.h"
#include "lib/check/objects/methods.h"
#include "lib/record/blocks.h"
#include "lib/record/replay/replay.h"

/* Whatever is mapped there next has a value. Pages that were never touched go without a word, so
 * the unset ones above are taken to have gone too. */
static void follow_unmapping(struct pass *pass, word_t page)
{
    word_t untouched = shadow_span(&pass->memory, page + PAGE_SIZE, STACK_SIZE, false);
    shadow_fill(&pass->memory, page, PAGE_SIZE + untouched, BYTE_SET, 0);
    stacks_release(pass->recording, pass->step.number, page, PAGE_SIZE);
}

/* What a library or an opaque instruction changed on the stack. */
static void check_changes(struct pass *pass)
{
    FOR_EACH_EVENT (event, &pass->step) {
        if (*event == TAG_UNMAP)
            follow_unmapping(pass, event_word(event));
        if (*event != TAG_CHANGES)
            continue;
        word_t low = 0, high = 0;
        FOR_EACH_RUN (run, event) {
            low = high ? low : event_word(event) + run->offset;
            high = event_word(event) + run->offset + run->size;
        }
        if (high)
            check_overwrites(pass, low, high);
    }
}

static void check_call(struct pass *pass)
{
    const struct step *step = &pass->step;
    const struct map_instruction *callee = code_at(&pass->recording->code, step->left->pc);
    bool is_library = step->passage.has_left && !step->passage.is_astray;
    uint32_t flags = callee ? pass->recording->map.functions[callee->function].flags : 0;
    /* GCC aligns only as far as a template that it has compiled itself needs. A kernel has no
     * library that counts on it. */
    if (!is_kernel(pass->recording) &&
        ((is_library && !(pass->top->flags & FUNCTION_IN_CPP)) ||
         (WORD == 8 && is_handwritten(pass->top) && flags & FUNCTION_HAS_DEBUG_INFO)))
        check_alignment(pass);
    if (flags & FUNCTION_IS_THUNK)
        return;
    check_direction(pass);
    follow_arguments(pass);
    if (is_library)
        follow_library_call(pass);
    else if (flags & FUNCTION_IN_CPP && is_plain_cpp(pass->top))
        check_this(pass, &pass->recording->map.functions[callee->function]);
    else if (callee && callee->place == pass->recording->map.functions[callee->function].place)
        check_passing(pass, callee->function);
}

/* The registers in which a call may give its result. */
static uint32_t result_registers(const struct pass *pass, const struct live_frame *frame)
{
    const struct map *map = &pass->recording->map;
    if (!(frame->flags & FUNCTION_HAS_DEBUG_INFO))
        return ANY_RESULT;
    uint32_t type = map->functions[frame->call->function].result;
    return type == MAP_NONE || map->types[type].size <= WORD ? ANY_RESULT & ~(1u << REG_DX)
                                                             : ANY_RESULT;
}

/* The C library makes main's result the exit status. */
static void check_result(struct pass *pass)
{
    const struct live_frame *top = pass->top;
    struct value *result = &pass->registers[REG_AX];
    if (top->call->first == pass->recording->parcel.facts.before_main &&
        top->call->origin == ORIGIN_LIBRARY && result->made &&
        (is_handwritten(top) ||
         pass->recording->map.functions[top->call->function].result != MAP_NONE))
        check_set(pass, result, sizeof(int32_t));
    if (result->is_frame)
        *result = unknown_value(result->made);
    if (top->call->parent == NO_CALL)
        thread_finished(pass, result, pass->step.left->general[REG_AX]);
}

/* What only a kernel's step can do, up to where the calls change. Paging may put other memory at an
 * address, and then nothing is known of that. */
static void check_kernel_step(struct pass *pass)
{
    const struct step *step = &pass->step;
    check_kernel_stack(pass);
    check_red_zone(pass);
    if (pass->top->call->interrupt != NO_INTERRUPT)
        check_handler_return(pass);
    if (step->instruction->operation == OPERATION_INTERRUPT_RETURN) {
        forget_registers(pass);
        shadow_fill(&pass->memory, step->left->general[REG_SP] - RED_ZONE, RED_ZONE, BYTE_SET, 0);
    }
    if (step->passage.has_pages && !step->passage.has_left &&
        !(step->instruction->flags & INSTRUCTION_OPAQUE))
        FOR_EACH_EVENT (event, step)
            if (*event == TAG_CHANGES)
                shadow_fill(&pass->memory, event_word(event), PAGE_SIZE, BYTE_SET, 0);
}

/* Brings the calls up to the coming state. `top` was the innermost. */
static void follow_calls(struct pass *pass, const struct live_frame *top)
{
    const struct step *step = &pass->step;
    unsigned operation = step->instruction->operation;
    if (pass_follow_calls(pass)) {
        follow_entry(pass);
        if (pass->top->call->origin == ORIGIN_LIBRARY && is_plain_cpp(pass->top))
            bind_this(pass);
        if (pass->top->call->origin == ORIGIN_INTERRUPT)
            check_pushed_frame(pass);
    } else if (operation == OPERATION_RETURN && !step->passage.has_left && pass->top &&
               pass->top != top) {
        follow_return(pass, top->flags, result_registers(pass, top));
        if (is_handwritten(pass->top) && top->call->parent == pass->top->index)
            follow_recursion(pass, top->call);
    }
    if (step->passage.ran_library && pass->top)
        follow_threads(pass);
    if (pass->top && (step->passage.diversions & DIVERSION(TAG_RESUME) ||
                      operation == OPERATION_INTERRUPT_RETURN))
        follow_resumption(pass);
}

static void check_step(struct pass *pass)
{
    const struct step *step = &pass->step;
    const struct live_frame *top = pass->top;
    unsigned operation = step->instruction->operation;
    bool runs_away =
        (step->passage.has_left || is_handwritten(top) || operation == OPERATION_RETURN) &&
        note_runaway(pass);
    bool is_call = step_completed(step) && (operation == OPERATION_CALL ||
                                            (step_hands_over(step, top->call) && !runs_away));
    if (top->changes)
        elements_settle(pass);
    pass->top->step = step->number;
    pass->top->pc = step->before.pc;
    pass->top->sp = step->before.general[REG_SP];
    if (step->instruction->flags & INSTRUCTION_BEFORE_RESULT)
        pass->top->has_result = true;
    if (step->passage.diversions & DIVERSION(TAG_INTERRUPT))
        follow_interruption(pass);
    follow_instruction(pass);
    if (step->instruction->flags & INSTRUCTION_OPAQUE && operation != OPERATION_ENTER)
        follow_opaque(pass);
    if (step->left->general[REG_SP] != step->before.general[REG_SP])
        follow_stack_pointer(pass);
    pass_follow_saves(pass);

    /* On x86-64 a RET to an impossible address faults before it pops, and is unfinished. */
    if (operation == OPERATION_RETURN) {
        check_return(pass);
        follow_missing_result(pass);
        check_result(pass);
        if (!(top->flags & FUNCTION_IS_THUNK))
            check_direction(pass);
    }
    if (is_call) {
        check_call(pass);
    } else if (step->passage.ran_library) {
        follow_changes(pass);
        forget_registers(pass);
        pass->latest_allocation = step->number;
    }

    if (is_kernel(pass->recording))
        check_kernel_step(pass);

    /* Code of a kernel that is not stepped may have given the stack up, unless it came back. */
    if (step->passage.has_pages && (!is_kernel(pass->recording) || step_came_back(step)))
        check_changes(pass);
    follow_calls(pass, top);
}

/* All of a thread's stack may be read and written, but for the guard at its lower end. */
static bool hit_thread_guard(const struct recording *recording)
{
    const struct outcome *outcome = &recording->outcome;
    const char *name = recording_range_name(recording, outcome->address);
    return outcome->mapped && name && strcmp(name, THREAD_STACK_NAME) == 0 &&
           outcome->address + PAGE_SIZE - recording->final_sp < STACK_SIZE;
}

static enum finding_kind fault_kind(const struct recording *recording)
{
    const struct outcome *outcome = &recording->outcome;
    if (outcome->exception != EXCEPTION_PAGE_FAULT)
        return FINDING_FAULT;
    if (outcome->access == FAULT_EXECUTE)
        return is_on_stack(outcome->address) ? FINDING_STACK_NOT_EXECUTABLE : FINDING_FAULT;
    if (hit_thread_guard(recording))
        return FINDING_STACK_OVERFLOW;
    bool in_guard = STACK_LIMIT - 1 - outcome->address < STACK_GUARD;
    bool sp_is_there = outcome->address + PAGE_SIZE >= recording->final_sp &&
                       recording->final_sp >= STACK_LIMIT - STACK_GUARD;
    return in_guard && sp_is_there ? FINDING_STACK_OVERFLOW : FINDING_FAULT;
}

static void report_fault(struct recording *recording, const struct finding *crash)
{
    struct finding finding = {
        .kind = fault_kind(recording),
        .is_fatal = true,
        .step = NO_STEP,
        .pc = recording->final_pc,
        .call = NO_CALL,
        .function = MAP_NONE,
        .reg = REG_NONE,
        .address = recording->outcome.address,
    };
    if (!recording->cut && recording->steps) {
        struct state state = states_get(&recording->states, recording->steps - 1);
        finding.step = recording->steps - 1;
        finding.pc = state.pc;
        finding.call = state.call;
        finding.made = crash->made;
        finding.loaded = crash->loaded;
    }
    find_overflow_cause(recording, &finding);
    findings_add(&recording->findings, &finding);
}

/* False when memory has run out. */
static bool begin(struct pass *pass, struct recording *recording)
{
    size_t size = (map_count(&recording->map, MAP_INSTRUCTIONS) + 1) * sizeof *pass->sites;
    memset(pass, 0, sizeof *pass);
    pass->recording = recording;
    pass->memory.arena = &recording->arena;
    recording->arena.exhausted = false;
    pass->sites = arena_take(&recording->arena, size);
    states_seek(&pass->step.after, &recording->states, 0);
    if (!pass->sites || !pass_follow_calls(pass) ||
        !history_init(&recording->notes, &recording->arena)) {
        recording->notes.buckets = NULL;
        return false;
    }
    memset(pass->sites, 0, size);
    pass->has_stack = pass->top->call->origin != ORIGIN_ENTRY;
    follow_entry(pass);
    return true;
}

/* Some rules look ahead: to the next step, and to how far a later stack ever reaches. Those for
 * assembly look to its call's end, and one round of a loop further, which is less than the call. */
static bool must_wait(const struct pass *pass)
{
    const struct recording *recording = pass->recording;
    const struct call *call = pass->top->call;
    return recording->parcel.facts.is_piece &&
           (recording->checked + 1 == recording->steps || recording->stacks.count > 1 ||
            (is_handwritten(pass->top) &&
             2 * (uint64_t)call->end - call->first > recording->steps));
}

/* False if the time ran out first. */
static bool check_steps(struct pass *pass)
{
    struct recording *recording = pass->recording;
    uint32_t first = recording->checked, steps = MIN(recording->steps, STAMP_LIMIT - 1);
    bool is_late = false;
    states_seek(&pass->step.after, &recording->states, first);
    for (;
         recording->checked < steps && !recording->arena.exhausted && !is_late && !must_wait(pass);
         recording->checked++) {
        step_read(&pass->step, recording);
        check_step(pass);
        is_late = is_late_after(&pass->step, first);
    }
    return !is_late || recording->checked == steps;
}

void check_recording(struct recording *recording)
{
    static struct pass pass;
    bool can_check = recording->steps && (recording->notes.buckets || begin(&pass, recording));
    bool is_late = can_check && !check_steps(&pass);
    if (recording->parcel.facts.is_piece)
        return;
    recording->is_late |= is_late;
    blocks_finish(recording);
    enum ending ending = recording->outcome.ending;
    if ((ending == ENDED_BY_FAULT || ending == ENDED_BY_TRIPLE_FAULT) &&
        recording->cut != CUT_BY_EXCERPT)
        report_fault(recording, can_check ? &pass.crash : &(struct finding){0});
}

const char *recording_load(struct recording *recording, struct bytes map, struct bytes *parcels,
                           void *(*take)(size_t size))
{
    struct map opened;
    struct parcel parcel;
    const char *error = map_open(&opened, map);
    if (error || (error = parcel_read(&parcel, parcels)))
        return error;
    recording_begin(recording, &opened, take);
    recording_replay(recording, &parcel);
    check_recording(recording);
    return NULL;
}
