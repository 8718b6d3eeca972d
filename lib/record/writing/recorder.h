/* Turning single steps into a tape. The recorder only notes what changed: calls and frames are
 * worked out by replay.h, and judged by lib/check/.
 *
 * It is told the registers before and after every own instruction, and reads the program's memory
 * directly. An own instruction's writes are known from the map. What a library did is found
 * afterwards, by comparing the pages that it dirtied, so it need not be told of a library's steps.
 */
#pragma once

#include "lib/record/code.h"
#include "lib/record/output.h"
#include "lib/record/writing/tape_writer.h"

/* What the recorder needs from the machine. */
struct recorder_machine {
    /* Calls recorder_page for each page that was written since the last time. */
    void (*report_dirty_pages)(void);
    void (*read_floats)(struct floats *floats);
    bool (*is_code)(word_t address);
    bool (*is_made_code)(word_t address); /* by the program, as on its stack. May be NULL */
};

struct recorder {
    const struct recorder_machine *machine;
    const struct map *map;
    struct code code;
    struct tape_writer writer;
    struct output output;

    uint8_t *tape, *tape_end; /* what no piece has taken yet, up to the latest state */
    uint32_t states;          /* so also the stamp of what the current step writes */
    uint32_t step_limit;
    uint32_t before_main; /* states; UINT32_MAX until main begins, if constructors come first */
    enum cut cut;

    const struct map_instruction *running; /* NULL while a library runs */
};

/* All that it keeps goes into `block`, which is aligned. False if that is too small to begin. */
bool recorder_init(struct recorder *recorder, const struct recorder_machine *machine,
                   const struct map *map, uint32_t step_limit, uint8_t *block, size_t size);

/* A page of the program holds `bytes`. Call it for every page before recorder_start, and for each
 * new one after that. */
void recorder_page(struct recorder *recorder, word_t address, const uint8_t *bytes);
void recorder_unmap(struct recorder *recorder, word_t address);

/* Each takes the registers that the program has now, and returns whether to go on stepping. `next`
 * is the instruction at `pc`, or NULL if that is not to be recorded. */
bool recorder_start(struct recorder *recorder, const word_t *general, word_t flags, word_t pc);
bool recorder_step(struct recorder *recorder, const struct map_instruction *next,
                   const word_t *general, word_t flags, word_t pc);

/* The kernel has given the program other registers, for the reason that `tag` names; they come with
 * the next recorder_step. A switch of threads is told before that. */
void recorder_divert(struct recorder *recorder, enum tag tag, word_t pc);
void recorder_switch(struct recorder *recorder, unsigned thread);

/* A system call does not come back at once. */
void recorder_hold_up(struct recorder *recorder, bool thread_ends);

/* The instruction at `pc` if it is the program's own, else NULL. Code that it has made is, and so
 * is what own code finds by jumping into the middle of an instruction. */
const struct map_instruction *recorder_own_instruction(const struct recorder *recorder, word_t pc);

/* Whether a library that comes to `pc` has come back to the program's own code. */
bool recorder_is_own(const struct recorder *recorder, word_t pc);

/* The program is over, with these registers. Not needed after a cut. */
void recorder_stop(struct recorder *recorder, const word_t *general, word_t flags, word_t pc);

/* Fills in all of a parcel that the recorder knows. Its parts lie in the recorder and its block. */
void recorder_pack(const struct recorder *recorder, struct parcel *parcel);
