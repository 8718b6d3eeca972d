/* A picture of the stack is rows, highest address first, grouped into bands. This is one band; a
 * view that prints or scrolls frame by frame needs no more. scene.h puts a whole picture together,
 * and words.h says what is written on it. */
#pragma once

#include "lib/explain/frames/slot.h"
#include "lib/explain/memory/components.h"
#include "lib/explain/memory/field.h"
#include "lib/explain/words/held.h"
#include "lib/explain/words/trap.h"

#define ADDRESS_DIGITS (WORD == 4 ? 8 : 12) /* in hex */

enum row_kind {
    ROW_SLOT,
    ROW_GLOBAL,
    ROW_FIELD,   /* of a block of the heap */
    ROW_DEAD,    /* bytes of the stack that no frame owns any more */
    ROW_HELD,    /* a value in a register */
    ROW_TRAP,    /* a word on the kernel's stack, which has no history, and so no size */
    ROW_REMARK,  /* words in place of a box */
    ROW_HEADING, /* a sentence on the bands below it */
};

enum mark {
    MARK_CHANGED = 1 << 0,       /* the step that led here wrote it */
    MARK_DAMAGED = 1 << 1,       /* a smashed return address, saved register or canary */
    MARK_OVERRUN = 1 << 2,       /* the step that did such damage wrote this too */
    MARK_UNWRITTEN = 1 << 3,     /* its value is left over */
    MARK_RED_ZONE = 1 << 4,      /* all of it is there; or, on a remark, the rows below are */
    MARK_STACK_POINTER = 1 << 5, /* that register points into it */
    MARK_FRAME_POINTER = 1 << 6,
    MARK_LINK = 1 << 7, /* a saved frame pointer */

    /* An access out of bounds: the object that it left, and what it read or wrote instead. */
    MARK_LEFT = 1 << 8,
    MARK_MISREAD = 1 << 9,
    MARK_MISWRITTEN = 1 << 10,

    MARK_SIGNAL = 1 << 14, /* on a remark: the rows below are a signal's or an interrupt's frame */
    MARK_AFTER_GAP = 1 << 15, /* rows right above it were left out */
};

#define BOUNDS_MARKS (MARK_LEFT | MARK_MISREAD | MARK_MISWRITTEN)

struct row {
    enum row_kind kind;
    const struct band *band;
    word_t address;
    uint32_t size;  /* 0 unless it is memory */
    uint32_t stamp; /* as a slot's */
    unsigned marks;
    word_t target; /* the address that it holds, if that is worth an arrow; else 0 */
    uint32_t type; /* of all its bytes, or MAP_NONE */

    /* Where it is only a component of its slot, its global or its dead bytes: see unfold.h. */
    struct component component;
    struct whole {
        uint32_t size, type;
    } whole;
    union {
        struct slot slot;
        const struct map_global *global;
        struct field field;
        struct held held;
        struct trap_word trap;
        struct {
            const char *words;
            word_t count;   /* stands before the words, unless it is 0 */
            uint32_t depth; /* of the innermost frame that a fold hides; else 0 */
        } remark;
        struct {
            void (*add)(struct text *text, const struct moment *moment, uint32_t number);
            uint32_t number;
        } heading;
    };
};

enum band_kind {
    BAND_FRAME,
    BAND_REMARK, /* a heading, or one remark: folded frames, the library's frames */
    BAND_DEAD,
    BAND_REGISTERS,
    BAND_SECTION,
    BAND_THREAD, /* one thread's copies of the thread-local variables */
    BAND_TRAP,
    BAND_BLOCK,
};

struct band {
    enum band_kind kind;
    const struct moment *moment;
    struct row *rows;
    uint32_t count;
    struct frame frame;                /* of a frame, or of its registers */
    word_t base;                       /* a frame's offsets count from here, */
    bool has_frame_pointer;            /* which is its frame pointer, or else its CFA */
    bool is_reached_by_sp;             /* its code has no frame pointer, and runs now */
    const struct map_section *section; /* may be NULL */
    const struct thread_area *area;
};

#define UNFOLDED_ROWS 200u /* the most that a band gains by that; docs/pictures.md states it */
#define BAND_ROWS     (SLOT_LIMIT + 3 + UNFOLDED_ROWS) /* the most that a frame has */

/* Each fills `band`, whose rows go to `room`. */
void frame_band(struct band *band, struct row *room, const struct frame *frame);
void registers_band(struct band *band, struct row *room, const struct frame *frame);

/* For a picture of several frames. One that has no such base gets 0, and shows no offsets. */
void band_choose_base(struct band *band, bool from_cfa);

/* The trap frame that belongs to a moment, if there is one. A brief one has a remark in place of
 * the general registers. */
#define TRAP_ROWS (TRAP_WORDS + 2)
void trap_band(struct band *band, struct row *room, const struct moment *moment, bool is_brief);

/* Up to `most` dead words right below the innermost frame. Returns how many of them, from the top,
 * reach to the last that the program's own code wrote. */
unsigned dead_band(struct band *band, struct row *room, const struct frame *frame, unsigned most);

struct row global_row(const struct band *band, struct global global);
struct row field_row(const struct band *band, const struct field *field);
struct row dead_row(const struct band *band, word_t address, uint32_t size, uint32_t type);

/* The dead bytes that the next instruction reads, a word at most; its size is 0 if there are none.
 */
struct row dead_row_to_be_read(const struct band *band);

/* Some of a row's bytes with the marks that are theirs, for a view that has a line for each word.
 */
struct row row_part(const struct row *row, uint32_t offset, uint32_t size);

struct row component_row(const struct row *whole, const struct component *component);

/* The variable that a row is a component of, though with the row's marks; or else the row. */
struct row row_whole(const struct row *row);

/* The same for the string that a row begins, so that its words may read as one. */
struct row row_string(const struct row *row);

/* The path to the start of a row's variable. */
struct path row_path(const struct row *row);

/* The one of `count` rows that holds `address`, or NULL. Where a stack lies in a variable, two do:
 * this is the smaller's. */
const struct row *row_at(const struct row *rows, uint32_t count, word_t address);

/* Whether a list of the program's sections has this one. */
bool section_is_listed(const struct map *map, const struct map_section *section);

static inline bool has_box(const struct row *row)
{
    return row->kind != ROW_REMARK && row->kind != ROW_HEADING;
}

static inline bool is_padding(const struct row *row)
{
    return row->component.form ? row->component.form == COMPONENT_PADDING
                               : row->kind == ROW_SLOT && row->slot.kind == SLOT_PADDING;
}

static inline const char *row_absence(const struct row *row)
{
    return row->kind == ROW_SLOT ? slot_absence(&row->slot) : NULL;
}

/* Of a component: whether its variable begins or ends with it. */
static inline bool is_lowest(const struct row *row)
{
    return !row->component.offset;
}

static inline bool is_highest(const struct row *row)
{
    return row->component.offset + row->size == row->whole.size;
}
