/* Predict mode: a question before each PUSH, POP, CALL, LEAVE and RET.
 *
 * The answer is what the recording holds one step later. The wrong choices are what the usual
 * mistakes would give: the wrong direction, a forgotten word, an address in place of its contents.
 */
#pragma once

#include "lib/explain/frame.h"

enum subject { SUBJECT_STACK_POINTER, SUBJECT_FRAME_POINTER, SUBJECT_NEW_SLOT };

#define CHOICES 4u

struct question {
    enum subject subject;
    enum map_operation operation;
    word_t choices[CHOICES]; /* all different */
    unsigned answer;         /* an index into them */
};

/* False where there is nothing to ask. A step always gets the same question. */
bool question_at(struct question *question, const struct moment *before);

/* "What will esp be after this PUSH?" */
void question_text(struct text *text, const struct question *question);

/* "bffff6e8", "8049190 (main+27)" */
void question_choice(struct text *text, const struct recording *recording,
                     const struct question *question, unsigned index);

#define SCORE_MEMORY 1024u

/* All zeros before the first answer. */
struct score {
    uint32_t right, asked;
    uint32_t steps[SCORE_MEMORY]; /* those of the latest answers */
};

/* Counts an answer. False, and nothing counted, if that step was answered before. */
bool score_add(struct score *score, uint32_t step, bool is_right);

/* What predict mode says after an answer. */
struct verdict {
    bool is_shown, counted;
    struct question question;
    unsigned choice; /* CHOICES where the user passed */
};

/* Sets `counted`, given the question at `step` and the choice. */
void verdict_count(struct verdict *verdict, struct score *score, uint32_t step);

/* "Wrong: esp is now bffff6e8, not bffff6f0." */
void verdict_text(struct text *text, const struct recording *recording,
                  const struct verdict *verdict);

/* " You got 3 of 4 right."; nothing before the first answer. */
void score_text(struct text *text, const struct score *score);
