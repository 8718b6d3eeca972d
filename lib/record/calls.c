#include "lib/record/calls.h"

static void link_to_parent(struct call *call, const struct live_call *parent)
{
    call->parent = parent->index;
    call->depth = parent->call->depth + 1;
    call->parent_step = parent->step;
    call->far_parent =
        parent->call->depth % FAR_PARENT_SPAN == 0 ? parent->index : parent->call->far_parent;
}

static struct live_call *begin_call(struct recorder *recorder, enum origin origin,
                                    uint32_t function, word_t cfa)
{
    struct recording *recording = &recorder->recording;
    struct call *call = LIST_ADD(&recording->calls, struct call, &recording->arena);
    if (!call)
        return NULL;
    *call = (struct call){
        .cfa = cfa,
        .function = function,
        .parent = NO_CALL,
        .far_parent = NO_CALL,
        .depth = 1,
        .parent_step = NO_STEP,
        .first = recorder_stamp(recorder),
        .body = NO_STEP,
        .end = NO_STEP,
        .saves = NO_SAVE,
        .red_zone_from = NO_STEP,
        .origin = (uint8_t)origin,
    };
    if (recorder->top)
        link_to_parent(call, recorder->top);

    struct live_call *live = LIST_ADD(&recorder->live, struct live_call, &recording->arena);
    if (!live)
        return NULL;
    live->call = call;
    live->index = recording->calls.count - 1;
    live->step = call->first;
    live->saved = 0;
    live->lowest_save = cfa - WORD;
    return recorder->top = live;
}

void calls_enter(struct recorder *recorder, enum origin origin, uint32_t function,
                 const word_t *general)
{
    bool was_called = origin != ORIGIN_ENTRY && origin != ORIGIN_STRAY;
    struct live_call *live =
        begin_call(recorder, origin, function, general[REG_SP] + (was_called ? WORD : 0));
    if (!live)
        return;
    word_t *entry = live->entry;
#pragma GCC unroll 16
    for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
        if (CALLEE_SAVED >> reg & 1)
            *entry++ = general[reg];
}

void calls_leave(struct recorder *recorder)
{
    recorder->top->call->end = recorder_stamp(recorder);
    uint32_t count = --recorder->live.count;
    recorder->top = count ? live_call_at(recorder, count - 1) : NULL;
}

SELDOM void calls_unwind(struct recorder *recorder, word_t sp)
{
    for (const struct live_call *top; (top = recorder->top); calls_leave(recorder)) {
        const struct call *call = top->call;
        if (has_return_address(call) ? sp < call->cfa : sp <= call->cfa)
            break;
        if (call->origin == ORIGIN_ENTRY)
            break;
    }
}

bool calls_resume(struct recorder *recorder, uint32_t function)
{
    uint32_t count = recorder->live.count;
    while (count && live_call_at(recorder, count - 1)->call->function != function)
        count--;
    while (count && recorder->live.count > count)
        calls_leave(recorder);
    return count != 0;
}

SELDOM void calls_follow_jump(struct recorder *recorder, uint32_t function, const word_t *general)
{
    calls_unwind(recorder, general[REG_SP]);
    if (!recorder->top) {
        calls_enter(recorder, ORIGIN_STRAY, function, general);
        return;
    }
    const struct call *old = recorder->top->call;
    /* With its frame still on the stack, the call goes on under another label: a shared exit. */
    bool has_frame = old->function != MAP_NONE && has_return_address(old) &&
                     old->cfa - WORD - general[REG_SP] - 1 < STACK_SIZE;
    if (old->function == function || (has_frame && function != MAP_NONE && recorder->is_strict))
        return;
    /* A tail call. The new call takes the old one's place in the live list, and with it the
     * duty to restore the registers in `entry`. */
    calls_leave(recorder);
    begin_call(recorder, has_return_address(old) ? ORIGIN_TAIL : old->origin, function, old->cfa);
}

SELDOM void calls_follow_stray_return(struct recorder *recorder, uint32_t function,
                                      const word_t *general)
{
    calls_unwind(recorder, general[REG_SP]);
    if (!recorder->top || recorder->top->call->function != function)
        calls_enter(recorder, ORIGIN_STRAY, function, general);
}

void calls_add_save(struct recorder *recorder, unsigned reg, word_t address)
{
    struct recording *recording = &recorder->recording;
    struct live_call *top = recorder->top;
    if (top->call->cfa - address - 1 >= STACK_SIZE)
        return;
    struct save *save = LIST_ADD(&recording->saves, struct save, &recording->arena);
    if (!save)
        return;
    *save = (struct save){(uint32_t)(top->call->cfa - address), recorder_stamp(recorder), NO_STEP,
                          top->call->saves, (uint8_t)reg};
    top->call->saves = recording->saves.count - 1;
    top->saved |= reg == SAVED_CANARY ? 0 : 1u << reg;
    top->lowest_save = MIN(top->lowest_save, address);
}

/* Compilers also push registers just to make room, so a store is a save only if the CFI says so,
 * or, without CFI, if it pushes a callee-saved register that still has its entry value. */
void calls_note_store(struct recorder *recorder, unsigned reg, word_t address, bool is_push)
{
    const struct recording *recording = &recorder->recording;
    const struct live_call *top = recorder->top;
    if (top->saved >> reg & 1 || top->call->function == MAP_NONE)
        return;
    const struct map_function *function = &recording->map.functions[top->call->function];
    word_t value = recording->states.latest.general[reg];
    bool in_prologue = recorder->running->flags & INSTRUCTION_PROLOGUE;

    bool is_save;
    if (function->flags & FUNCTION_REALIGNS && in_prologue && value == top->call->cfa)
        is_save = true; /* the only way back to the stack as it was before it was realigned */
    else if (function->flags & FUNCTION_HAS_CFI ? !(function->saved >> reg & 1) : !is_push)
        is_save = false;
    else if (CALLEE_SAVED >> reg & 1)
        is_save = value == top->entry[entry_index(reg)];
    else
        is_save = function->flags & FUNCTION_HAS_CFI && in_prologue; /* ms_abi's rsi and rdi */
    if (is_save)
        calls_add_save(recorder, reg, address);
}

void calls_release_saves(struct recorder *recorder, word_t sp)
{
    struct live_call *top = recorder->top;
    top->lowest_save = top->call->cfa - WORD;
    /* Ended saves at the head of the list are the common case; the bound keeps a function that
     * pushes and pops in a loop from making this slower each time. */
    uint32_t index = top->call->saves;
    for (unsigned seen = 0; index != NO_SAVE && seen < 2 * GENERAL_REGISTERS; seen++) {
        struct save *save = recording_save(&recorder->recording, index);
        index = save->older;
        word_t address = top->call->cfa - save->below_cfa;
        if (save->end != NO_STEP)
            continue;
        if (address >= sp) {
            top->lowest_save = MIN(top->lowest_save, address);
        } else {
            save->end = recorder_stamp(recorder);
            top->saved &= save->reg == SAVED_CANARY ? ~0u : ~(1u << save->reg);
        }
    }
}

int32_t calls_level_of(const struct recorder *recorder, word_t address)
{
    uint32_t low = 0, high = recorder->live.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (live_call_at(recorder, middle)->call->cfa > address)
            low = middle + 1;
        else
            high = middle;
    }
    return (int32_t)low - 1;
}
