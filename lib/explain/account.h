/* What finding.c, on broken rules, and fault.c, on the CPU's faults, share. */
#pragma once

#include "lib/explain/finding.h"

/* One finding being put into words. */
struct account {
    struct text *text;
    const struct recording *recording;
    const struct finding *finding;
    struct moment moment; /* before its step */
    bool intel;
    const char *owner; /* the name of the call that it concerns, escaped */
};

/* The sentence's subject: an instruction, or the library function that it called. */
void add_culprit(const struct account *account, bool may_be_library);

/* A word, with the text that it spells if it looks like input. */
void add_suspect_word(struct text *text, word_t word);

void explain_stack_overflow(const struct account *account);
void explain_not_executable(const struct account *account);
void explain_fault(const struct account *account);
