#include "lib/check/check.h"

#include "lib/check/access.h"
#include "lib/check/convention.h"
#include "lib/record/replay.h"

/* What a library or an opaque instruction changed on the stack. */
static void check_changes(struct pass *pass)
{
    FOR_EACH_EVENT (event, &pass->step) {
        if (*event != TAG_CHANGES || !is_on_stack(event_word(event)))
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

static void check_step(struct pass *pass)
{
    const struct step *step = &pass->step;
    unsigned operation = step->instruction->operation;
    pass->top->step = step->number;
    if (step_completed(step)) {
        check_accesses(pass);
        pass->top->taken |= step_taken_bit(step, pass->top->call);
        pass_add_saves(pass);
    }

    /* On x86-64 a RET to an impossible address faults before it pops, and is unfinished. */
    if (operation == OPERATION_RETURN)
        check_return(pass);
    else if (step->passage.has_left && !step->passage.is_astray &&
             (operation == OPERATION_CALL || step_hands_over(step, pass->top->call)))
        check_alignment(pass);
    pass_end_calls(pass);
    if (step->passage.has_pages)
        check_changes(pass);
    pass_begin_call(pass);
}

static enum finding_kind fault_kind(const struct recording *recording)
{
    const struct outcome *outcome = &recording->outcome;
    if (outcome->exception != EXCEPTION_PAGE_FAULT)
        return FINDING_FAULT;
    if (outcome->access == FAULT_EXECUTE)
        return is_on_stack(outcome->address) ? FINDING_STACK_NOT_EXECUTABLE : FINDING_FAULT;
    bool in_guard = STACK_LIMIT - 1 - outcome->address < STACK_GUARD;
    bool sp_is_there = outcome->address + PAGE_SIZE >= recording->final_sp &&
                       recording->final_sp >= STACK_LIMIT - STACK_GUARD;
    return in_guard && sp_is_there ? FINDING_STACK_OVERFLOW : FINDING_FAULT;
}

static void report_fault(struct recording *recording)
{
    struct finding finding = {
        .kind = fault_kind(recording),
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
    }
    findings_add(&recording->findings, &finding);
}

static void check_steps(struct recording *recording)
{
    struct pass pass = {.recording = recording};
    recording->arena.exhausted = false;
    states_seek(&pass.step.after, &recording->states, 0);
    pass_begin_call(&pass);
    accesses_begin(&pass);
    for (; recording->checked < recording->steps && !recording->arena.exhausted;
         recording->checked++) {
        step_read(&pass.step, recording);
        check_step(&pass);
    }
}

void check_recording(struct recording *recording)
{
    if (recording->steps)
        check_steps(recording);
    if (recording->outcome.ending == ENDED_BY_FAULT && recording->cut != CUT_BY_EXCERPT)
        report_fault(recording);
}

const char *recording_load(struct recording *recording, struct bytes map, struct bytes *parcels,
                           void *(*take)(size_t size))
{
    struct map opened;
    struct parcel parcel;
    const char *error = map_open(&opened, map);
    if (error || (error = parcel_read(&parcel, parcels)))
        return error;
    recording_replay(recording, &opened, &parcel, take);
    check_recording(recording);
    return NULL;
}
