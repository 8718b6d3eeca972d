/* Turning single steps into a recording.
 *
 * The recorder is told the registers after every instruction, the libraries' included, and reads
 * the program's memory directly. An own instruction's writes are known from the map. What a
 * library did is found afterwards, by comparing the pages that it dirtied. */
#pragma once

#include "lib/record/recording.h"

/* What the recorder needs from the machine. */
struct recorder_machine {
    /* Calls recorder_page for each page that was written since the last time. */
    void (*report_dirty_pages)(void);
    void (*read_floats)(struct floats *floats);
    bool (*is_code)(word_t address);
};

#define CALLEE_SAVED_COUNT __builtin_popcount(CALLEE_SAVED)

/* A call that has not ended yet. */
struct live_call {
    struct call *call;
    uint32_t index;
    uint32_t step;      /* its latest step that called or left own code */
    uint32_t saved;     /* bit n: register n is in a live save */
    word_t lowest_save; /* the address of its lowest live save; else of its return address */
    word_t entry[CALLEE_SAVED_COUNT]; /* what it must give back, by register number */
};

struct recorder {
    struct recording recording;
    const struct recorder_machine *machine;
    uint32_t step_limit;

    /* For each byte of own code, the instruction that starts there, or NULL. */
    const struct map_instruction **instructions;
    word_t code_low, code_size;

    const struct map_instruction *running; /* NULL while a library runs */
    struct map_instruction unknown;        /* stands in for one that the map does not have */
    uint32_t left_at;                      /* `stepped` when own code was left */

    struct list live;      /* of struct live_call, outermost first */
    struct live_call *top; /* NULL when there is none */
    uint8_t *written;      /* see checks.c */
    bool is_strict;        /* own code holds no library code, so every rule applies */
};

/* The recorder is zero but for its recording's map and the source of its arena. False when there
 * is not enough memory to begin. */
bool recorder_init(struct recorder *recorder, const struct recorder_machine *machine,
                   uint32_t step_limit);

/* A page of the program holds `bytes`. Call it for every page before recorder_start, and for each
 * new one after that. */
void recorder_page(struct recorder *recorder, word_t address, const uint8_t *bytes);

/* Each takes the registers that the program has now, and returns whether to go on stepping. */
bool recorder_start(struct recorder *recorder, const word_t *general, word_t flags, word_t pc);
bool recorder_step(struct recorder *recorder, const word_t *general, word_t flags, word_t pc);

/* The program is over, with these registers. Not needed after a cut. */
void recorder_stop(struct recorder *recorder, const word_t *general, word_t flags, word_t pc);

/* Completes the recording, in every case. */
void recorder_finish(struct recorder *recorder, struct outcome outcome);

/* The step that is running, and the stamp of what it writes. */
static inline uint32_t recorder_current_step(const struct recorder *recorder)
{
    return recorder->recording.states.count - 1;
}

static inline uint32_t recorder_stamp(const struct recorder *recorder)
{
    return recorder->recording.states.count;
}
