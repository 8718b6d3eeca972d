/* What GCC says that it compiled. -fdump-tree-optimized-lineno lists each function as simple
 * statements, with macros expanded, at the positions that the line table gives their instructions:
 *
 *     [a.c:12:13] _17 = p_73(D) + _16;
 *     [a.c:12:16] _18 = &_17->name;
 *
 * `_17` is one of the compiler's temporaries, and `p_73(D)` one value of the variable `p`. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define PATH_LIMIT 8u

/* A member's name, or else an index. */
struct link {
    const char *member;
    bool varies; /* the index is no constant */
    int32_t constant;
};

/* Memory that a statement reads, writes or takes the address of: `s[i].name`, `&p->next`. */
struct reference {
    const char *name;    /* of the variable that it starts at, or of the pointer; may be NULL */
    const char *pointee; /* for a pointer without a name, that of its struct or row: "int[3]"; may
                            be NULL */
    const char *like;    /* for a pointer to a VLA's rows, a variable with such rows; may be NULL */
    struct link path[PATH_LIMIT];
    unsigned length;
    int32_t offset, added; /* bytes before the path, and behind it */
    uint32_t size;         /* where a cast or a copy says so; else 0 */
    bool is_pointer, is_address, is_written;
    bool is_moved;      /* an index is added to the address */
    bool is_as_written; /* its constant indexes surely are the source's own */
    bool is_computed;   /* one of its indexes is worked out at this very position */

    /* A first member's address takes no instruction. If this is not 0, the reference stands for
     * the pointer that the statement with this number has made, which only `uses` others use. */
    unsigned result_of;
    const unsigned *uses;
};

/* All that was compiled at one line and column. */
struct position {
    GArray *references;
    GPtrArray *literals;                 /* the strings whose address is taken */
    bool has_other_string;               /* whose bytes may look like one of those */
    bool has_substitute, has_other_call; /* see INSTRUCTION_SUBSTITUTE */
    unsigned last_statement;
    bool is_before_result; /* every way on from some statement here returns a value */
};

struct dump;

/* `text` must outlive it. */
struct dump *dump_open(const char *text);
void dump_close(struct dump *dump);

/* Reads the function with this symbol, in place of the one before. False if there is none. Without
 * `has_columns`, all of a line is one position. */
bool dump_read(struct dump *dump, const char *symbol, bool has_columns);

/* Whether that function has a `return` without a value, and no assembly that may give one. */
bool dump_may_run_off(const struct dump *dump);

/* NULL if that function has no statement there. */
const struct position *dump_position(const struct dump *dump, uint32_t line, uint32_t column);
