/* The registers at every step.
 *
 * State n is the machine before step n runs. The tape has each state as its difference from the one
 * before. Every 64th is kept whole as well, which makes any state a short decode away. */
#pragma once

#include "lib/base/arena.h"
#include "lib/format/tape.h"

#define NO_STEP UINT32_MAX
#define NO_CALL UINT32_MAX

#define STATE_KEY_INTERVAL 64u

struct state {
    union {
        struct {
            word_t general[GENERAL_REGISTERS];
            word_t flags, pc;
        };
        word_t fields[FIELD_COUNT];
    };
    uint32_t call;    /* the innermost live call, or NO_CALL */
    uint32_t library; /* the latest state that library code led up to; 0 for none */
};

struct states {
    struct bytes tape;    /* it may grow and move, which spoils every reader */
    struct list keys;     /* the states that are kept whole */
    struct list switches; /* the states at which the innermost call changes */
    uint32_t count;
};

/* Reads states in order, which is quicker than seeking each. */
struct state_reader {
    const struct states *states;
    const uint8_t *next;
    uint32_t index;
    uint32_t switches; /* how many it has passed */
    struct state state;
};

/* `index` is below the count. */
void states_seek(struct state_reader *reader, const struct states *states, uint32_t index);
struct state states_get(const struct states *states, uint32_t index);

/* Moves on by one state; false at the last. */
bool states_next(struct state_reader *reader);

/* What the tape says of a step, beside the state that it leads to. */
struct passage {
    bool has_left, is_astray; /* the instruction led out of own code; to where no code is */
    bool ran_library, is_unfinished;
    bool has_stores, has_pages;
    bool is_unseen;     /* see TAG_UNSEEN */
    uint8_t diversions; /* which of TAG_INTERRUPT to TAG_VECTOR it has: see DIVERSION */
    struct state left;  /* the registers right after the instruction, if it has left */
};

#define DIVERSION(tag) (1u << (-TAG_INTERRUPT + (tag)))

/* The kernel had the CPU before the instruction was done. */
static inline bool is_cut_short(const struct passage *passage)
{
    return passage->diversions & (DIVERSION(TAG_INTERRUPT) | DIVERSION(TAG_HELD_UP));
}

/* The instruction was the system call that ends a handler. No other is held up, and then goes on in
 * the same thread with other registers. */
static inline bool is_sigreturn(const struct passage *passage)
{
    return passage->diversions == (DIVERSION(TAG_HELD_UP) | DIVERSION(TAG_RESUME));
}

static inline bool starts_handler(const struct passage *passage)
{
    return passage->diversions & (DIVERSION(TAG_SIGNAL) | DIVERSION(TAG_FAULT));
}

/* A reader before the tape's first state. */
struct state_reader states_begin(const struct states *states);

/* As states_next, for a state that may not be added yet. The tape must go on. */
void states_decode(struct state_reader *reader, struct passage *passage);

/* Adds the state that was just decoded. False when memory has run out. */
bool states_add(struct states *states, struct state_reader *reader, uint32_t call,
                struct arena *arena);
