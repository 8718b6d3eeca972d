/* One build at one moment, as words. lib/ explains one recording at a time, and of one word size,
 * so this is what two builds meet in. Its strings are interned: equal ones are the same pointer. */
#pragma once

#include "tools/beside/survey.h"

struct side_row {
    const char *kind; /* as row_kind_name; "no-slot" for a variable that is not on the stack */
    const char *tag, *offset, *label, *note, *value, *meaning, *fill;
    const char *cfa_offset; /* of a slot, for where a picture counts from there */
    uint64_t address;
    uint32_t size;
    bool is_idle, is_alarming;

    /* Of a variable: its name, and that of its function, which may have been inlined here. */
    const char *name, *owner;
    uint32_t variable; /* its number in the map */
    bool is_out_of_scope;
    unsigned join; /* rows of both sides that have one number, above 0, show one variable */
};

struct side_frame {
    const char *name, *title; /* for frames that are left out, only a title */
    uint32_t call;
    bool is_optimized, hides_frames;
    const char *jumper; /* the function whose frame it took over, or NULL */
    GPtrArray *inlined; /* the names of the inlined calls that it is in */
    GArray *rows;
};

struct side {
    const char *options, *ending;
    int32_t number; /* of the step */
    uint32_t line;
    const char *file, *source; /* the name and all the text; empty without a line */
    const char *quote;         /* "a.c:7  return n;" */
    const char *step;          /* "step 12, before leave" */
    const char *code;          /* the line's next instructions, one a line */
    GArray *frames;            /* of the stack that runs, outermost first */
    bool counts_from_cfa;
};

static inline struct side_frame *side_frame(const struct side *side, unsigned index)
{
    return index < side->frames->len ? &g_array_index(side->frames, struct side_frame, index)
                                     : NULL;
}

/* `frame` may be NULL, and then has no rows. */
static inline struct side_row *frame_row(const struct side_frame *frame, unsigned index)
{
    return frame && index < frame->rows->len ? &g_array_index(frame->rows, struct side_row, index)
                                             : NULL;
}

#define FOR_EACH_ROW(row, frame)                                                                   \
    for (struct side_row * (row) = frame_row(frame, 0); (row);                                     \
         (row) = frame_row(frame, &(row)[1] - frame_row(frame, 0)))

static inline bool has_slot(const struct side_row *row)
{
    return row->size;
}

#define NO_PLACE "no known place"

/* `has` goes on from "int n has": "no slot: 4 is in eax". */
static inline struct side_row slotless_row(const char *label, const char *has, bool has_value)
{
    return (struct side_row){
        "no-slot", "", "", label, "", has, say("%s has %s", label, has), .is_idle = !has_value};
}

/* One for each word size. A step of NO_INDEX stands for the call's frame at its fullest. Of
 * `count` sides, all but the first are for a page, and withhold what a page does. */
typedef bool describer(struct side *sides, const struct occasion *moments, unsigned count,
                       const struct program *program, bool intel, GError **error);

describer describe_32, describe_64;
