/* A parcel: one recording as bytes, on its way from the kernel to the command, or from there to a
 * page. It holds no pointer. It travels with the code that reads it, and is never stored by itself.
 *
 * It is a header, and then each part, padded to 8 bytes.
 *
 * While the program still runs, *pieces* may go ahead of it: parcels with the facts so far, and no
 * other part than what is new on the tape. The parcel itself then has only the tape's rest. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/base/text.h"
#include "lib/format/first_stack.h"
#include "lib/format/given.h"
#include "lib/format/outcome.h"

/* Why the recording stops before the program does. */
enum cut { CUT_NOT, CUT_BY_STEP_LIMIT, CUT_BY_MEMORY, CUT_BY_TIME, CUT_BY_EXCERPT };

/* What is known of a run as a whole. */
struct run_facts {
    uint64_t dropped;          /* bytes of output that there was no room for */
    uint32_t steps;            /* of the whole tape, also in an excerpt */
    uint32_t before_main;      /* states; all that there are, if main never began */
    word_t final_pc, final_sp; /* where the program ended, even after a cut */
    struct first_stack first_stack;
    struct outcome outcome;
    enum cut cut;
    uint32_t quiet_ms;        /* a kernel's quiet time */
    uint32_t may_change_code; /* it was free to write to its own instructions */
    uint32_t is_piece;
    char no_nx[92]; /* why the machine let the program run code on a stack that forbids it */
} __attribute__((aligned(8)));

struct output_piece {
    uint32_t stamp;      /* the first state after it was written */
    uint32_t start, end; /* in the output's bytes */
    int descriptor;
};

/* A system call that got ENOSYS, or a file that was not there to open. */
struct refusal {
    word_t number;
    uint32_t stamp;
    uint32_t is_file;
    char name[MAX_PATH]; /* the file's path, or the call's name, which may be empty */
};

/* "libc.so.6", "the heap": what some addresses are part of, or last were. */
struct named_range {
    word_t start, end;
    char name[104];
};

/* From state `stamp` on, and until they are written again, the tape has not the true bytes here. */
struct withheld {
    word_t address;
    uint32_t size, stamp;
};

#define INPUT_NAME_SIZE 64

/* The low `size` bytes of a detour's address are those of an input, from `offset` on. */
struct source {
    uint32_t step, offset, size;
    char input[INPUT_NAME_SIZE];
};

enum {
    PART_TAPE,   /* see tape.h */
    PART_OUTPUT, /* standard output and standard error, as they came */
    PART_PIECES,
    PART_REFUSALS,
    PART_RANGES,   /* in rising order */
    PART_SCREEN,   /* a kernel's last struct text_screen */
    PART_WITHHELD, /* in a page, by stamp */
    PART_INPUTS,   /* their names, by number */
    PART_SOURCES,
    PART_COUNT,
};

struct parcel {
    struct run_facts facts;
    struct bytes parts[PART_COUNT];
};

void parcel_write(const struct parcel *parcel, void (*write)(const char *bytes, size_t size));

/* Whether `bytes` begin as a piece does. */
bool parcel_is_piece(struct bytes bytes);

/* Takes one parcel off the front of `bytes`, which are aligned to 8 and must outlive it. Checks all
 * that its users rely on. Returns NULL, or what is wrong with it. */
const char *parcel_read(struct parcel *parcel, struct bytes *bytes);
