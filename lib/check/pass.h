/* Where the pass is: the step that it looks at, and the calls that are live before that step. */
#pragma once

#include "lib/record/calls.h"

struct live_frame {
    const struct call *call;
    uint32_t index;
    uint32_t step;       /* its latest own step */
    uint32_t first_save; /* its saves are the pass's from here up to the next frame's */
    uint32_t taken;      /* as a call's, so far */
    word_t lowest_save;  /* no live save, and no return address, lies lower */
    word_t entry[CALLEE_SAVED_COUNT]; /* what it must give back: see entry_index */
};

struct pass {
    struct recording *recording;
    struct step step;
    struct list frames;     /* of struct live_frame, outermost first */
    struct live_frame *top; /* NULL when there is none */
    struct list saves;      /* of uint32_t: those of the live frames, some of which have ended */
    uint32_t saves_seen;
    uint32_t stack;      /* the one that those frames are on */
    struct list waiting; /* for each stack, its frames and saves while another runs */
};

static inline struct live_frame *live_frame_at(const struct pass *pass, uint32_t level)
{
    return LIST_AT(&pass->frames, struct live_frame, level);
}

/* The level of the innermost frame whose CFA is above `address`; -1 if there is none. */
int32_t level_of(const struct pass *pass, word_t address);

/* Goes through a frame's live saves, newest first. *cursor starts at 0; NULL ends them. */
const struct save *next_save(const struct pass *pass, uint32_t level, uint32_t *cursor);

/* Each brings the frames up to the state after the step, as far as its name says. */
void pass_add_saves(struct pass *pass);
void pass_end_calls(struct pass *pass);
void pass_begin_call(struct pass *pass);

/* A finding about the step and one call's frame, which may be NULL. */
struct finding finding_for(const struct pass *pass, enum finding_kind kind,
                           const struct live_frame *frame);
