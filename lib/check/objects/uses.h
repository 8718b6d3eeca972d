/* Making, copying or comparing a pointer is never an error, and neither is copying unset bytes.
 * These are the rules for using them. */
#pragma once

#include "lib/check/objects/objects.h"
#include "lib/record/written.h"

struct reach {
    word_t address, size;
    bool is_write;
    enum finding_detail detail;
};

/* The step reads or writes through a pointer that was made for `object`. Returns whether it may. */
bool check_reach(struct pass *pass, const struct value *pointer, const struct object *object,
                 struct reach reach);

/* A finding about that, for the caller to add. */
struct finding finding_about(const struct pass *pass, enum finding_kind kind,
                             const struct value *pointer, const struct object *object,
                             struct reach reach);

/* The step computes with `size` bytes of a value whose lowest is unset. It counts as set after. */
void report_unset(struct pass *pass, struct value *value, unsigned size);

static inline void check_set(struct pass *pass, struct value *value, unsigned size)
{
    if (value->unset & 1)
        report_unset(pass, value, size);
}

/* The step reads memory that is unset, and that is an error in itself. */
void report_unset_memory(struct pass *pass, const struct value *pointer, struct reach reach);

/* Some bytes may have been written without a trace in the history. */
void count_as_written(struct pass *pass, word_t address, word_t size, enum written verdict);

/* The step has used a pointer for `size` bytes: notes it if the program ends here, by a fault at
 * those. */
void suspect_pointer(struct pass *pass, const struct value *pointer, word_t address, word_t size);
