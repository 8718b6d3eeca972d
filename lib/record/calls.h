/* The recorder's view of the call stack: built from the CALLs and RETs that ran, never from what
 * the stack holds, so it stays true when the stack is smashed. */
#pragma once

#include "lib/record/recorder.h"

/* `general` holds the registers after the current step. */

/* A new innermost call begins in the coming state. */
void calls_enter(struct recorder *recorder, enum origin origin, uint32_t function,
                 const word_t *general);

/* The innermost call is over. */
void calls_leave(struct recorder *recorder);

/* Ends every call whose return address the stack pointer has passed, as after longjmp. */
void calls_unwind(struct recorder *recorder, word_t sp);

/* Library code came back into the middle of `function`: ends the calls above its latest one. The
 * stack pointer alone misses some after longjmp, which also brings back setjmp's pushed argument.
 * Returns false if no call of it is live. */
bool calls_resume(struct recorder *recorder, uint32_t function);

/* Control reached `function`, which is not the innermost call's, without a CALL. */
void calls_follow_jump(struct recorder *recorder, uint32_t function, const word_t *general);

/* The same by a RET, which leaves the callers' frames as they are. */
void calls_follow_stray_return(struct recorder *recorder, uint32_t function, const word_t *general);

/* The current step stored register `reg` at `address`. Notes it if that is a save. */
void calls_note_store(struct recorder *recorder, unsigned reg, word_t address, bool is_push);
void calls_add_save(struct recorder *recorder, unsigned reg, word_t address);

/* The stack pointer has risen above some of the innermost call's saves. */
void calls_release_saves(struct recorder *recorder, word_t sp);

static inline struct live_call *live_call_at(const struct recorder *recorder, uint32_t level)
{
    return LIST_AT(&recorder->live, struct live_call, level);
}

/* The level of the innermost call whose CFA is above `address`; -1 if there is none. */
int32_t calls_level_of(const struct recorder *recorder, word_t address);

/* A callee-saved register's place in a live call's `entry`: bx, bp, then si and di or r12 to r15.
 */
static inline unsigned entry_index(unsigned reg)
{
    return reg == REG_BX ? 0 : reg < REG_R12 ? reg - REG_BP + 1 : reg - REG_R12 + 2;
}
