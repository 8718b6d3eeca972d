#include "lib/check/convention/boundary.h"

#include "lib/check/objects/binding.h"
#include "lib/record/written.h"

#define NOTED_OF_RESERVED 1024u /* bytes of a VLA: more than any view shows as one value */

/* In a kernel, what lies further down than a call goes may be another stack, or a variable. */
static word_t red_zone(const struct pass *pass)
{
    return is_kernel(pass->recording) ? pass->top->call->red_zone : RED_ZONE;
}

void follow_stack_pointer(struct pass *pass)
{
    const struct map_instruction *instruction = pass->step.instruction;
    const struct map_transfer *transfer = &instruction->transfer;
    word_t high = pass->step.before.general[REG_SP], low = pass->step.left->general[REG_SP];
    if (high - low - 1 >= STACK_SIZE || pass->top->wrote_below_sp)
        return;
    if (instruction->operation == OPERATION_PUSH || instruction->operation == OPERATION_CALL) {
        bool only_makes_room = instruction->flags & INSTRUCTION_ENDS_PROLOGUE &&
                               pass->top->flags & FUNCTION_HAS_DEBUG_INFO &&
                               instruction->source == REG_AX;
        if (only_makes_room)
            shadow_fill(&pass->memory, low, WORD, BYTE_UNSET, 0);
        shadow_fill(&pass->memory, low - red_zone(pass), red_zone(pass) ? WORD : 0, BYTE_UNSET, 0);
        return;
    }

    /* Any other way down may be one to another stack, with live frames on it. */
    if (pass->step.after.state.call != pass->top->index)
        return;
    bool is_worked_out = transfer->from.place < GENERAL_REGISTERS && is_plain(pass->top);
    bool enters = instruction->operation == OPERATION_ENTER;
    if (!enters && !is_worked_out && transfer->from.place != OPERAND_CONSTANT &&
        instruction->operation != OPERATION_SUBTRACT)
        return;
    shadow_fill(&pass->memory, low - red_zone(pass), high - low - (enters ? WORD : 0), BYTE_UNSET,
                0);

    /* Between the saved frame pointer and the room, ENTER copies those of the outer levels. */
    word_t copies = low + (uint16_t)transfer->constant;
    if (enters && copies + WORD < high)
        shadow_fill(&pass->memory, copies, high - WORD - copies, BYTE_SET, pass_stamp(pass));
    if (!is_worked_out || instruction->flags & INSTRUCTION_PROLOGUE)
        return;
    shadow_fill(&pass->memory, low, high - low, BYTE_UNSET, 0); /* with what was the red zone */
    written_note(pass->recording, low, MIN(high - low, NOTED_OF_RESERVED), WRITTEN_NO,
                 pass_stamp(pass));
}

void follow_arguments(struct pass *pass)
{
    for (uint32_t left = CALLER_SAVED & ((1u << REG_XMM0) - 1); left; left &= left - 1) {
        unsigned reg = (unsigned)__builtin_ctz(left);
        struct value *value = &pass->registers[reg];
        if (value->unset && !value->made)
            value->made = pass_stamp(pass);
        if (WORD == 8 && is_plain(pass->top) && pass->written_registers >> reg & 1 && reg != REG_AX)
            pass_on(pass, value);
        value->is_frame = false;
    }
}

void forget_registers(struct pass *pass)
{
    for (unsigned reg = 0; reg < COUNT_OF(pass->registers); reg++)
        pass->registers[reg] = unknown_value(0);
    pass->written_registers = UINT32_MAX;
}

/* The frames of a library that calls back lie where own ones were, and it wrote them unseen. So
 * did the kernel write a signal frame, or the CPU an interrupt's, but nothing above that. */
static void enter_from_library(struct pass *pass, const struct live_frame *caller)
{
    word_t sp = pass->step.after.state.general[REG_SP];
    const struct call *call = pass->top->call;
    word_t above = caller ? caller->sp : pass->stack ? sp : pass->recording->first_frame.cfa;
    if (call->signal || call->interrupt != NO_INTERRUPT)
        above = call->cfa + call->arguments_read;
    if (above - sp < STACK_SIZE)
        shadow_fill(&pass->memory, sp, above - sp, BYTE_SET, 0);
    forget_registers(pass);
}

void follow_entry(struct pass *pass)
{
    const struct live_frame *top = pass->top;
    const struct live_frame *caller = live_frame_of(pass, top->call->parent);
    enum origin origin = top->call->origin;
    if (origin == ORIGIN_TAIL)
        return;
    if (origin != ORIGIN_CALL)
        enter_from_library(pass, caller);
    if (origin != ORIGIN_STRAY && !(caller && caller->call->red_zone_from <= pass_stamp(pass)))
        shadow_fill(&pass->memory, pass->step.after.state.general[REG_SP] - red_zone(pass),
                    red_zone(pass), BYTE_UNSET, 0);
    if (!(top->flags & FUNCTION_IS_THUNK))
        pass->written_registers = 0;
    if (!is_handwritten(top))
        return;

    /* Only assembly that calls assembly can have one caller's register in another. */
    bool is_first = origin != ORIGIN_CALL || !caller || !is_handwritten(caller);
    for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++) {
        struct value *value = &pass->registers[reg];
        if (is_first && !(CALLEE_SAVED >> reg & 1))
            value->kept = 0;
        if (CALLEE_SAVED >> reg & 1)
            value->kept |= 1u << entry_index(reg);
    }
}

static void spoil(struct pass *pass, unsigned reg)
{
    pass->registers[reg] =
        (struct value){.unset = UINT16_MAX, .spoiled = (uint8_t)reg, .kept = KEPT_ALL};
}

void follow_recursion(struct pass *pass, const struct call *inner)
{
    const struct map_instruction *call = code_at(&pass->recording->code, pass->top->pc);
    if (!call || !call->kept || is_kernel(pass->recording))
        return;
    struct state before = states_get(&pass->recording->states, inner->first);
    for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
        if (call->kept >> reg & 1 && before.general[reg] != pass->step.left->general[reg])
            spoil(pass, reg);
}

void follow_return(struct pass *pass, uint32_t flags, uint32_t results)
{
    if (flags & FUNCTION_IS_THUNK)
        return;
    pass->written_registers = 0;
    if (!is_handwritten(pass->top) ||
        (flags & (FUNCTION_HAS_DEBUG_INFO | FUNCTION_MS_ABI)) != FUNCTION_HAS_DEBUG_INFO)
        return;
    for (uint32_t left = CALLER_SAVED & ~results; left; left &= left - 1)
        spoil(pass, (unsigned)__builtin_ctz(left));
    shadow_fill(&pass->memory, pass->step.after.state.general[REG_SP] - red_zone(pass),
                red_zone(pass), BYTE_SPOILED, 0);
}
