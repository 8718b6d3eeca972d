/* All that is known about one run of one program. recorder.h writes it; lib/explain/ reads it.
 *
 * Steps are numbered from 0 and lead from state n to state n + 1, so there is one state more than
 * there are steps. A library call is one step. */
#pragma once

#include "lib/format/map.h"
#include "lib/format/outcome.h"
#include "lib/record/findings.h"
#include "lib/record/history.h"
#include "lib/record/output.h"
#include "lib/record/states.h"

enum origin {
    ORIGIN_CALL,    /* a CALL in the program's own code */
    ORIGIN_LIBRARY, /* a library called it: main, or a callback */
    ORIGIN_TAIL,    /* a jump from another function, whose frame it took over */
    ORIGIN_ENTRY,   /* the entry point: there is no return address */
    ORIGIN_STRAY,   /* control arrived in a way that no calling convention has */
};

/* One activation of a function. Calls are numbered in the order in which they began. */
struct call {
    word_t cfa;             /* the stack pointer before the CALL */
    uint32_t function;      /* MAP_NONE for code that the map does not know, such as a trampoline */
    uint32_t parent;        /* or NO_CALL */
    uint32_t far_parent;    /* up to FAR_PARENT_SPAN levels out, for crossing deep stacks */
    uint32_t depth;         /* 1 without a parent */
    uint32_t parent_step;   /* the parent's step that is in progress meanwhile */
    uint32_t first;         /* its first state */
    uint32_t body;          /* the first state after its prologue, or NO_STEP */
    uint32_t end;           /* the first state without it, or NO_STEP */
    uint32_t saves;         /* its newest save, or NO_SAVE */
    uint32_t taken;         /* see address_bit: where it took addresses in its own frame */
    uint32_t red_zone_from; /* the first state in which it uses the red zone */
    uint16_t arguments_read; /* how many bytes above the CFA it read as arguments */
    uint8_t red_zone;        /* how many bytes below the stack pointer it used */
    uint8_t origin;
};

#define FAR_PARENT_SPAN 256u
#define NO_SAVE         UINT32_MAX
#define SAVED_CANARY    REG_NONE

/* A word that a call put in its frame and counts on finding unchanged. */
struct save {
    uint32_t below_cfa;
    uint32_t first, end; /* states, as for a call */
    uint32_t older;      /* the same call's previous save, or NO_SAVE */
    uint8_t reg;         /* or SAVED_CANARY */
};

/* The x87 and SSE registers are kept as memory, at an address that no program can map. */
#define FLOATS_ADDRESS ((word_t)0 - PAGE_SIZE)

struct floats {
    uint8_t xmm[GENERAL_REGISTERS][16];
    uint8_t st0[16]; /* its last byte is 1 when ST0 holds a value */
};

/* Why the recording stops before the program does. */
enum cut { CUT_NOT, CUT_BY_STEP_LIMIT, CUT_BY_MEMORY };

struct recording {
    struct map map;
    struct arena arena;
    struct states states;
    struct history history;
    struct list calls; /* of struct call */
    struct list saves; /* of struct save */
    struct findings findings;
    struct output output;

    uint32_t steps;
    uint32_t stepped; /* instructions, those of libraries included */
    enum cut cut;
    /* In the last state the pc may be outside own code; this is then the innermost call's step. */
    uint32_t pending_step;
    uint32_t pending_length; /* how many instructions ran out there; 0 for a wild jump */

    struct outcome outcome;
    word_t final_pc, final_sp;                  /* where the program ended, even after a cut */
    const char *(*region_name)(word_t address); /* "libc.so.6", "the heap"; or NULL */
    const char *no_nx; /* why the machine let the program run code on a stack that forbids it */
};

/* The bytes that it has taken, less the room that the coming states will fill. */
static inline size_t recording_size(const struct recording *recording)
{
    return recording->arena.used - (size_t)(recording->states.end - recording->states.next);
}

static inline struct call *recording_call(const struct recording *recording, uint32_t index)
{
    return LIST_AT(&recording->calls, struct call, index);
}

static inline struct save *recording_save(const struct recording *recording, uint32_t index)
{
    return LIST_AT(&recording->saves, struct save, index);
}

static inline uint32_t call_flags(const struct recording *recording, const struct call *call)
{
    return call->function == MAP_NONE ? 0 : recording->map.functions[call->function].flags;
}

static inline bool has_return_address(const struct call *call)
{
    return call->origin != ORIGIN_ENTRY && call->origin != ORIGIN_STRAY;
}

/* Distant addresses share a bit, which errs on the side of "taken". */
static inline uint32_t address_bit(const struct call *call, word_t address)
{
    return 1u << (call->cfa - 1 - address) / 4 % 32;
}

/* The address of a memory operand, from the state before its instruction. */
static inline word_t access_address(const struct map *map, const struct map_access *access,
                                    const struct state *state)
{
    word_t address = (word_t)(signed_word_t)access->displacement;
    if (access->base != REG_NONE)
        address += state->general[access->base];
    else if (access->flags & ACCESS_RELATIVE)
        address += map->base;
    if (access->index != REG_NONE)
        address += state->general[access->index] * access->scale;
    return address;
}
