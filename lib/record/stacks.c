#include "lib/record/stacks.h"

struct pause stack_top(const struct recording *recording, uint32_t number, uint32_t step,
                       const struct state *state)
{
    if (running_stack(recording, state) == number)
        return (struct pause){step, state->call, step, state->general[REG_SP]};
    const struct list *pauses = &recording_stack(recording, number)->pauses;
    uint32_t begun = FIRST_WHERE(i, pauses->count, LIST_AT(pauses, struct pause, i)->from > step);
    const struct pause *pause = begun ? LIST_AT(pauses, struct pause, begun - 1) : NULL;
    if (pause && (pause->call == NO_CALL || recording_call(recording, pause->call)->end > step))
        return *pause;
    return (struct pause){step, NO_CALL, NO_STEP, state->general[REG_SP]};
}

uint32_t stack_containing(const struct recording *recording, uint32_t step,
                          const struct state *state, word_t address)
{
    uint32_t found = is_on_stack(address) ? 0 : NO_STACK;
    word_t found_high = WORD_MAX;
    for (uint32_t number = 1; number < recording->stacks.count; number++) {
        const struct stack *stack = recording_stack(recording, number);
        if (address >= stack->low && address < stack->high && stack->high < found_high &&
            stack_top(recording, number, step, state).call != NO_CALL) {
            found = number;
            found_high = stack->high;
        }
    }
    return found;
}

uint32_t call_outer(const struct recording *recording, const struct call *call)
{
    if (call->parent != NO_CALL || call->parent_step == NO_STEP)
        return call->parent;
    return states_get(&recording->states, call->parent_step).call;
}

/* Whether a call that waits in state `step` ever runs again. */
static bool is_resumed(const struct recording *recording, const struct call *call, uint32_t step)
{
    const struct list *pauses = &recording_stack(recording, call->stack)->pauses;
    uint32_t next = FIRST_WHERE(i, pauses->count, LIST_AT(pauses, struct pause, i)->from > step);
    struct state last = states_get(&recording->states, MIN(call->end - 1, recording->steps));
    return running_stack(recording, &last) == call->stack ||
           (next < pauses->count && LIST_AT(pauses, struct pause, next)->from <= call->end);
}

void stacks_release(struct recording *recording, uint32_t step, word_t address, word_t size)
{
    for (uint32_t number = 1; number < recording->stacks.count; number++) {
        const struct stack *stack = recording_stack(recording, number);
        if (stack->high <= address || stack->low >= address + size)
            continue;
        struct state after = states_get(&recording->states, step + 1);
        struct pause top = stack_top(recording, number, step + 1, &after);
        if (top.call == NO_CALL || top.call == after.call || top.sp - address >= size)
            continue;
        const struct call *outermost = recording_call(recording, top.call);
        while (outermost->parent != NO_CALL)
            outermost = recording_call(recording, outermost->parent);
        if (is_resumed(recording, outermost, step + 1))
            continue;
        for (uint32_t index = top.call; index != NO_CALL;
             index = recording_call(recording, index)->parent)
            recording_call(recording, index)->end = step + 1;
    }
}
