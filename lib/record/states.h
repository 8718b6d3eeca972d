/* The registers at every step.
 *
 * State n is the machine before step n runs. An instruction changes little, so a state is stored
 * as the fields that differ from the one before, most of them as a 16-bit difference. Every 64th
 * is stored whole, which makes any state a short decode away. */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/bytes.h"

#define NO_STEP UINT32_MAX
#define NO_CALL UINT32_MAX

enum { FIELD_FLAGS = GENERAL_REGISTERS, FIELD_CALL, FIELD_LIBRARY, FIELD_PC, FIELD_COUNT };

struct state {
    union {
        struct {
            word_t general[GENERAL_REGISTERS];
            word_t flags;
            word_t call;    /* the innermost live call, or NO_CALL */
            word_t library; /* the latest state that library code led up to; 0 for none */
            word_t pc;
        };
        word_t fields[FIELD_COUNT];
    };
};

struct states {
    struct arena *arena;
    struct list keys; /* of struct key_state */
    uint8_t *next, *end;
    uint32_t count;
    struct state latest;
};

/* Reads states in order, which is quicker than seeking each. */
struct state_reader {
    const struct states *states;
    const uint8_t *next;
    uint32_t index;
    struct state state;
};

/* `index` is below the count. */
void states_seek(struct state_reader *reader, const struct states *states, uint32_t index);
struct state states_get(const struct states *states, uint32_t index);

/* Moves on by one state; false at the last. */
bool states_next(struct state_reader *reader);

/* Writing, inline because it runs at every step. A state is a run of changes, each a tag byte
 * (the field, plus STATE_WIDE) and its value. The pc is always there, and comes last. */

#define STATE_KEY_INTERVAL 64u
#define STATE_WIDE         0x80u

bool states_add_key(struct states *states);

static inline uint8_t *state_encode(uint8_t *next, struct state *latest, unsigned field,
                                    word_t value)
{
    word_t difference = value - latest->fields[field];
    latest->fields[field] = value;
    if (__builtin_expect(difference == (word_t)(int16_t)difference, 1)) {
        /* One store for all three bytes; the fourth is overwritten by what follows. */
        *(loose_u32 *)next = (uint32_t)difference << 8 | field;
        return next + 3;
    }
    *next = (uint8_t)(field | STATE_WIDE);
    *(loose_word *)(next + 1) = value;
    return next + 1 + WORD;
}

/* Changes a field for the state that states_add is about to finish; once a state at most. */
static inline void states_set(struct states *states, unsigned field, word_t value)
{
    if (states->latest.fields[field] != value)
        states->next = state_encode(states->next, &states->latest, field, value);
}

/* Call before the first state. False when memory has run out, as for states_add. */
bool states_init(struct states *states, struct arena *arena);

/* r8 to r15 seldom change, so one branch asks about all of them. */
static inline bool upper_registers_differ(const struct state *latest, const word_t *general)
{
    word_t differences = 0;
#pragma GCC unroll 8
    for (unsigned field = REG_R8; field < GENERAL_REGISTERS; field++)
        differences |= general[field] ^ latest->general[field];
    return __builtin_expect(differences != 0, 0);
}

static inline bool states_add(struct states *states, const word_t *general, word_t flags, word_t pc)
{
    struct state *latest = &states->latest;
    uint8_t *next = states->next;
#pragma GCC unroll 8
    for (unsigned field = 0; field < REG_R8; field++)
        if (general[field] != latest->general[field])
            next = state_encode(next, latest, field, general[field]);
    if (upper_registers_differ(latest, general))
        for (unsigned field = REG_R8; field < GENERAL_REGISTERS; field++)
            if (general[field] != latest->general[field])
                next = state_encode(next, latest, field, general[field]);
    if (flags != latest->flags)
        next = state_encode(next, latest, FIELD_FLAGS, flags);
    states->next = state_encode(next, latest, FIELD_PC, pc);
    if (states->count % STATE_KEY_INTERVAL == 0 && !states_add_key(states))
        return false;
    states->count++;
    return true;
}
