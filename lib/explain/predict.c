#include "lib/explain/predict.h"

#include "lib/explain/names.h"

enum { CHOICE_DIGITS = WORD == 4 ? 8 : 1 };

static const char *const operation_names[] = {
    [OPERATION_CALL] = "CALL", [OPERATION_RETURN] = "RET",  [OPERATION_PUSH] = "PUSH",
    [OPERATION_POP] = "POP",   [OPERATION_LEAVE] = "LEAVE",
};

/* Varies from step to step without a pattern that would give the answers away. */
static uint32_t scramble(uint32_t step)
{
    uint32_t mixed = (step + 1) * 0x9e3779b1u;
    return (mixed ^ mixed >> 15) * 0x85ebca6bu >> 16;
}

static bool choose_subject(struct question *question, const struct moment *before,
                           const struct moment *after)
{
    const struct map_instruction *instruction = before->instruction;
    word_t sp = before->state.general[REG_SP], new_sp = after->state.general[REG_SP];
    /* After library code the registers are no longer what this one instruction left. */
    if (step_ran_library(before->recording, before->step)) {
        question->subject = SUBJECT_NEW_SLOT;
        return question->operation == OPERATION_CALL &&
               moment_word(after, sp - WORD) == before->state.pc + instruction->length;
    }
    bool ask_other = scramble(before->step) & CHOICES;
    question->subject = SUBJECT_STACK_POINTER;
    if (question->operation == OPERATION_PUSH || question->operation == OPERATION_CALL) {
        if (ask_other && new_sp == sp - WORD)
            question->subject = SUBJECT_NEW_SLOT;
    } else if (question->operation == OPERATION_LEAVE ? ask_other : instruction->target == REG_BP) {
        question->subject = SUBJECT_FRAME_POINTER;
    }
    return new_sp != sp || question->operation == OPERATION_LEAVE;
}

/* Takes the first different values of `likely`, which starts with the true one. */
static void set_choices(struct question *question, const word_t likely[CHOICES + 2], uint32_t step)
{
    word_t chosen[CHOICES];
    for (unsigned count = 0, next = 0; count < CHOICES; next++) {
        word_t value = next < CHOICES + 2 ? likely[next] : likely[0] + (next - CHOICES) * WORD;
        unsigned same = 0;
        while (same < count && chosen[same] != value)
            same++;
        if (same == count)
            chosen[count++] = value;
    }
    question->answer = scramble(step) % CHOICES;
    for (unsigned i = 0; i < CHOICES; i++)
        question->choices[(question->answer + i) % CHOICES] = chosen[i];
}

static void find_choices(struct question *question, const struct moment *before,
                         const struct moment *after)
{
    word_t sp = before->state.general[REG_SP], new_sp = after->state.general[REG_SP];
    word_t bp = before->state.general[REG_BP], new_bp = after->state.general[REG_BP];
    word_t pc = before->state.pc, slot = moment_word(after, sp - WORD);
    word_t from_sp[] = {new_sp, 2 * sp - new_sp, sp, new_sp + (new_sp - sp), bp, sp + 1};
    word_t from_leave[] = {new_sp, bp, sp + WORD, bp - WORD, new_bp, sp};
    word_t from_bp[] = {new_bp, bp, bp + WORD, moment_word(before, bp + WORD), sp, new_sp};
    word_t from_call[] = {slot, pc, after->state.pc, bp, sp, sp - WORD};
    word_t from_push[] = {slot, sp - WORD, moment_word(before, sp), sp, bp, pc};

    const word_t *likely = question->operation == OPERATION_LEAVE ? from_leave : from_sp;
    if (question->subject == SUBJECT_FRAME_POINTER)
        likely = from_bp;
    else if (question->subject == SUBJECT_NEW_SLOT)
        likely = question->operation == OPERATION_CALL ? from_call : from_push;
    set_choices(question, likely, before->step);
}

bool question_at(struct question *question, const struct moment *before)
{
    if (!before->instruction || before->step == before->recording->steps)
        return false;
    question->operation = before->instruction->operation;
    if (question->operation >= COUNT_OF(operation_names) || !operation_names[question->operation])
        return false;
    struct moment after;
    moment_at(&after, before->recording, before->step + 1);
    if (!choose_subject(question, before, &after))
        return false;
    find_choices(question, before, &after);
    return true;
}

static const char *subject_register(const struct question *question)
{
    return register_name(question->subject == SUBJECT_STACK_POINTER ? REG_SP : REG_BP);
}

void question_text(struct text *text, const struct question *question)
{
    const char *operation = operation_names[question->operation];
    if (question->subject == SUBJECT_NEW_SLOT)
        text_printf(text, "What will this %s put in the new slot?", operation);
    else
        text_printf(text, "What will %s be after this %s?", subject_register(question), operation);
}

void question_choice(struct text *text, const struct recording *recording,
                     const struct question *question, unsigned index)
{
    TEXT(name, 100);
    text_printf(text, "%0*" PRIxWORD, CHOICE_DIGITS, question->choices[index]);
    if (question->operation == OPERATION_CALL && question->subject == SUBJECT_NEW_SLOT &&
        add_code_name(name, recording, question->choices[index], false))
        text_printf(text, " (%s)", name->string);
}

bool score_add(struct score *score, uint32_t step, bool is_right)
{
    for (uint32_t i = 0; i < MIN(score->asked, SCORE_MEMORY); i++)
        if (score->steps[i] == step)
            return false;
    score->steps[score->asked++ % SCORE_MEMORY] = step;
    score->right += is_right;
    return true;
}

void verdict_count(struct verdict *verdict, struct score *score, uint32_t step)
{
    verdict->counted = verdict->choice < CHOICES &&
                       score_add(score, step, verdict->choice == verdict->question.answer);
}

void verdict_text(struct text *text, const struct recording *recording,
                  const struct verdict *verdict)
{
    const struct question *question = &verdict->question;
    bool has_answered = verdict->choice < CHOICES, is_right = verdict->choice == question->answer;
    text_add(text, is_right ? "Right: " : has_answered ? "Wrong: " : "The answer: ");
    if (question->subject == SUBJECT_NEW_SLOT)
        text_add(text, "the new slot got ");
    else
        text_printf(text, "%s is now ", subject_register(question));
    question_choice(text, recording, question, question->answer);
    if (has_answered && !is_right)
        text_printf(text, ", not %0*" PRIxWORD, CHOICE_DIGITS, question->choices[verdict->choice]);
    text_add(text, has_answered && !verdict->counted ? ". Only a first try counts." : ".");
}

void score_text(struct text *text, const struct score *score)
{
    if (score->asked)
        text_printf(text, " You got %u of %u right.", score->right, score->asked);
}
