/* Where the pass is: the step that it looks at, its notes on the calls that the recording has live
 * before that step, and the shadow of the machine. */
#pragma once

#include "lib/check/objects/shadow.h"
#include "lib/record/replay/calls.h"

struct live_frame {
    const struct call *call;
    uint32_t index;
    uint32_t step;  /* its latest own step */
    word_t pc, sp;  /* at that step */
    uint32_t save;  /* its newest so far, or NO_SAVE */
    uint32_t flags; /* its function's */
    bool wrote_below_sp;
    bool destroys;                    /* the method that it has called is a destructor, */
    uint32_t changes;                 /* and may end these elements; else NO_OBJECT */
    bool has_result;                  /* it has been at an INSTRUCTION_BEFORE_RESULT */
    word_t lowest_save;               /* no live save, and no return address, lies lower */
    word_t entry[CALLEE_SAVED_COUNT]; /* what it must give back: see entry_index */
};

/* The variable that an operand was last made for. */
struct meant {
    word_t key;    /* the place, in the frame or the program, that it made a pointer to */
    word_t offset; /* of that in the variable */
    uint32_t object;
    bool has_key;
};

/* An instruction's way through the bytes of one label. */
struct stroll {
    const struct map_global *label;
    word_t address, stride;
    uint32_t call, step;
};

/* What was worked out for an instruction when it last ran, and is likely to hold again. */
struct site {
    union {
        struct meant meant[2];
        struct stroll stroll; /* in assembly, which means no variables */
    };
    uint32_t member;                 /* the latest that it made a pointer to */
    int32_t index;                   /* that it kept last, */
    uint32_t index_call;             /* and in which call */
    const struct routine *routine;   /* that it calls */
    const struct map_symbol *symbol; /* the same in C++'s library: see containers.c */
    uint8_t effect;
    bool has_routine, has_called;
    bool has_holder, keeps_member; /* see widen_first_member */
};

#define BLOCK_BUCKETS 16384u

struct pass {
    struct recording *recording;
    struct step step;
    struct list frames;     /* for each stack, a list of struct live_frame by depth */
    struct live_frame *top; /* the innermost call's; NULL when there is none */
    uint32_t stack;         /* the one that runs */
    uint32_t calls_seen;
    struct list saves; /* for each save so far, the uint32_t index of the live one before it */
    struct list interruptions, handovers; /* see interruptions.h and threads.h */

    struct shadow memory;
    struct value registers[OPERAND_CONSTANT]; /* by operand */
    uint32_t written_registers;               /* bit n: since the latest call or return */
    struct site *sites;                       /* for each of the map's instructions, and one more */

    struct block_link *blocks[BLOCK_BUCKETS]; /* the heap's, and containers' elements, by address */
    uint32_t latest_free, latest_allocation;  /* steps; the second, that may have been one */
    uint32_t token_object;                    /* the one that strtok is in */
    bool is_backward;                         /* a set direction flag has been reported */
    bool has_stack;    /* false until a kernel has loaded its stack pointer */
    uint32_t reserved; /* the latest room for a VLA or by alloca */

    struct finding crash; /* what the last step knows of the pointer that it used */
};

static inline uint32_t pass_stamp(const struct pass *pass)
{
    return pass->step.after.index;
}

static inline bool is_plain(const struct live_frame *frame)
{
    return is_plain_code(frame->flags);
}

static inline bool is_handwritten(const struct live_frame *frame)
{
    return frame->flags & FUNCTION_HANDWRITTEN;
}

static inline struct site *pass_site(const struct pass *pass)
{
    const struct map *map = &pass->recording->map;
    const struct map_instruction *instruction = pass->step.instruction;
    bool is_mapped = instruction->function != MAP_NONE;
    return &pass->sites[is_mapped ? (uint32_t)(instruction - map->instructions)
                                  : map_count(map, MAP_INSTRUCTIONS)];
}

/* The notes on a call that is live, on whichever stack; NULL for NO_CALL. */
struct live_frame *live_frame_of(const struct pass *pass, uint32_t index);

/* Whether any of these bytes may belong to the frames of the stack that runs. */
static inline bool is_among_frames(const struct pass *pass, word_t address, word_t size)
{
    const struct stack *stack = recording_stack(pass->recording, pass->stack);
    return address < stack->high && address + size > stack->low;
}

/* A stack's innermost frame whose CFA is above `address`; NULL if there is none. */
const struct live_frame *live_frame_at(const struct pass *pass, uint32_t stack, word_t address);

/* Goes through a frame's live saves, newest first. *cursor starts as its `save`; NULL ends them. */
const struct save *next_save(const struct pass *pass, uint32_t *cursor);

/* Each brings the notes up to the state after the step. The second says whether a call began. */
void pass_follow_saves(struct pass *pass);
bool pass_follow_calls(struct pass *pass);

/* A finding about the step and one call's frame, which may be NULL. */
struct finding finding_for(const struct pass *pass, enum finding_kind kind,
                           const struct live_frame *frame);
