#include "lib/record/replay/returns.h"

/* A switch of stacks is meant to go on elsewhere. Of a call that began in no known way, nothing
 * says where it should return to. */
static bool has_no_caller(const struct call *call)
{
    return call->origin == ORIGIN_RETURN || call->origin == ORIGIN_ENTRY || is_gadget(call);
}

/* On x86-64, a RET to an impossible address faults before it is done. */
static bool find_target(const struct recording *recording, const struct step *step, word_t *to)
{
    *to = step->left->pc;
    return step_completed(step) || (recording->outcome.ending == ENDED_BY_FAULT &&
                                    recording->outcome.exception == EXCEPTION_PROTECTION &&
                                    history_read(&recording->history, step->number,
                                                 step->before.general[REG_SP], to, WORD));
}

/* Assembly may store the word itself. If that came from a callee or a library, it is an overflow.
 */
static bool is_own_trick(const struct recording *recording, const struct live_call *top,
                         const struct step *step)
{
    uint32_t stamp =
        history_stamp(&recording->history, step->number, step->before.general[REG_SP], WORD);
    if (!(call_flags(recording, top->call) & FUNCTION_HANDWRITTEN) || !stamp)
        return false;
    struct step writer;
    step_seek(&writer, recording, stamp - 1);
    return writer.before.call == top->index && !writer.passage.has_pages;
}

void note_detour(struct call_stack *stack, const struct step *step)
{
    struct recording *recording = stack->recording;
    const struct live_call *top = stack->top;
    if (!top)
        return;
    bool is_called = !has_no_caller(top->call);
    word_t to, slot = step->before.general[REG_SP];
    if (!find_target(recording, step, &to) ||
        (is_called && (!has_return_address(top->call) || to == top->way_back)))
        return;
    uint32_t index = recording->detours.count;
    const struct detour *last = recording_detour(recording, index - 1);
    struct detour *detour = LIST_ADD(&recording->detours, struct detour, &recording->arena);
    if (!detour)
        return;
    bool is_derailed = top->call->detour != NO_STEP;
    *detour = (struct detour){
        .step = step->number,
        .call = top->index,
        .slot = slot,
        .to = to,
        .expected = is_called ? top->way_back : 0,
        .head = last && is_derailed && slot - last->slot - 1 < LINK_REACH ? last->head : index,
        .is_forged = is_derailed || !is_own_trick(recording, top, step),
    };
}

/* Whether it is the first instruction of a function that takes the top word for its return address.
 */
static bool expects_return_address(const struct map *map, const struct map_instruction *next)
{
    const struct map_function *function = next ? &map->functions[next->function] : NULL;
    return function && function->place == next->place && next->operation != OPERATION_POP &&
           (function->flags & (FUNCTION_HAS_DEBUG_INFO | FUNCTION_HAS_CFI) ||
            next->flags & INSTRUCTION_PROLOGUE);
}

bool follow_detour(struct call_stack *stack, const struct step *step, const struct detour *detour,
                   uint32_t function)
{
    const struct recording *recording = stack->recording;
    const word_t *general = step->after.state.general;
    word_t sp = general[REG_SP];
    bool is_start =
        expects_return_address(&recording->map, code_at(&recording->code, step->after.state.pc));
    const struct live_call *top = stack->top;
    if (is_start && top && has_return_address(top->call) && sp == return_slot(top->call) &&
        history_word(&recording->history, step->after.index, sp) == top->way_back)
        return false;

    while (stack->top && stack->top->call->origin != ORIGIN_ENTRY &&
           stack->top->call->cfa <= sp + (is_start ? WORD : 0))
        calls_leave(stack);
    if (is_start)
        calls_enter(stack, ORIGIN_RETURN, function, general);
    else if (!stack->top || function == MAP_NONE || stack->top->call->function != function)
        calls_enter(stack, ORIGIN_STRAY, function, general);
    else if (!detour->is_forged)
        return true;
    if (stack->top)
        stack->top->call->detour = MIN(stack->top->call->detour, step->after.index);
    return true;
}
