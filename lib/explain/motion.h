/* Moving through a recording. Each function takes the present step and returns the one to go to,
 * or NO_STEP if there is none. None of them takes long, however long the recording is. */
#pragma once

#include "lib/record/recording.h"

typedef uint32_t motion(const struct recording *recording, uint32_t step);

/* One instruction. */
motion motion_forward, motion_back;

/* The same, with a call and all that it does taken as one. */
motion motion_over, motion_back_over;

/* To where a source line starts, or starts again in a loop. */
motion motion_next_line, motion_previous_line;

/* To just after the present function's return, or to the instruction that called it. */
motion motion_finish, motion_to_caller;

/* To the first instruction of a call. */
motion motion_next_call, motion_previous_call;

/* To the moment that shows a finding. */
motion motion_next_finding, motion_previous_finding;

motion motion_start, motion_end;

/* What a key does in the stepper and on the page. */
struct move {
    const char *key; /* "Right", "Left", "Home", "End", or a letter */
    motion *find;
    const char *excuse; /* for when there is nowhere to go */
    bool goes_forward;
};

/* NULL for a key that is no move. */
const struct move *move_of(const char *key);

/* As named_landmark, but a function's name leads to its first instruction. */
uint32_t named_stop(const struct recording *recording, struct bytes name, struct text *error);

/* The moment at which a finding is shown: the end, for one that came after a cut. */
uint32_t finding_stop(const struct recording *recording, const struct finding *finding);

/* Whether it is shown at `step`. A fault is shown once more at the end that it caused. */
bool finding_belongs(const struct recording *recording, const struct finding *finding,
                     uint32_t step);

#define PEAK_LIMIT 8u

/* Where a frame may be at its fullest: those of its call's first few hundred own steps after which
 * the stack pointer rises, one for each instruction. The lowest comes first. Returns how many. */
unsigned peak_steps(const struct recording *recording, uint32_t call, uint32_t steps[PEAK_LIMIT]);
