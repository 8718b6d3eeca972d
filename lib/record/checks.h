/* The rules that the recorder checks as a program runs; docs/findings.md gives each one.
 * All of these are called after the current step, while the latest state is the one before it. */
#pragma once

#include "lib/record/calls.h"

/* Bytes in [low, high) of the stack may have changed: reports return addresses, saved registers
 * and canaries that did. */
void check_overwrites(struct recorder *recorder, word_t low, word_t high);

/* An own instruction's explicit operand lies below the stack pointer. */
void check_below_stack_pointer(struct recorder *recorder, const struct map_access *access,
                               word_t address);

/* An own instruction read stack bytes that `written` does not vouch for. */
void check_unwritten_read(struct recorder *recorder, word_t address, uint32_t size);

/* A RET ran. Returns whether it ended the innermost call. */
bool check_return(struct recorder *recorder, const word_t *general, word_t pc);

/* A call or a jump entered the library, with the return address at `sp`. */
void check_alignment(struct recorder *recorder, word_t sp);

/* Turns the fault that ended the program into a finding. */
void check_fault(struct recorder *recorder);

/* `written` has one bit for each byte of the stack. A set bit says that reading the byte is no
 * finding; a clear bit only says that the history must be asked. Bits are cleared as stack memory
 * is reserved, so the map needs no initial value. */
#define WRITTEN_MAP_SIZE (STACK_SIZE / 8 + WORD)

static inline loose_u32 *written_bits(const struct recorder *recorder, word_t address)
{
    return (loose_u32 *)(recorder->written + (address - STACK_LIMIT) / 8);
}

static inline uint32_t written_mask(word_t address, uint32_t size)
{
    return ((1u << size) - 1) << address % 8;
}

void forget_written(struct recorder *recorder, word_t low, word_t high);
