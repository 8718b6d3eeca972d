/* The registers that a picture of one step shows: the general ones, the pc and the flags. */
#pragma once

#include "lib/explain/frame.h"

struct register_row {
    const char *name;
    unsigned reg;    /* REG_NONE for the pc and the flags */
    bool is_changed; /* by the step that led here */
    char value[100];
    char reading[204]; /* "→ y in main", "-1", "carry, zero" */
};

struct register_rows {
    struct register_row list[2 * GENERAL_REGISTERS + 3];
    unsigned count;
};

/* A word gets at least `digits`. Only explained rows have readings, and go on with those of ST0 and
 * the SSE registers that hold something. The next call overwrites the result. */
const struct register_rows *registers_at(const struct moment *now, int digits, bool is_explained);
