/* Where the page is, where its keys lead, and what it says there. */
#include "lib/explain/finding.h"
#include "lib/explain/motion.h"
#include "lib/explain/predict.h"
#include "lib/explain/reading.h"
#include "lib/explain/sentence.h"
#include "lib/views/page/answer.h"
#include "lib/views/page/page.h"

struct moment page_now;
static struct score score;

static bool is_shortened(void)
{
    return page_now.recording->cut == CUT_BY_EXCERPT;
}

static void add_limit(const char *opening)
{
    text_printf(words, "%s the page, which ends at step %u of %u.", opening,
                page_now.recording->steps, page_now.recording->parcel.facts.steps);
}

static void put_move(uint32_t step)
{
    put_open(NULL, '{');
    if (step != NO_STEP)
        put_number("step", step);
    put_words("message");
    put_close('}');
}

void page_go_to(uint32_t step)
{
    moment_at(&page_now, page_now.recording, MIN(step, page_now.recording->steps));
    if (step != page_now.step)
        text_printf(words, "This page has steps 0 to %u.", page_now.step);
    put_move(page_now.step);
}

void page_move(const char *key)
{
    const struct move *move = move_of(key);
    uint32_t step = move->find(page_now.recording, page_now.step);
    if (is_shortened() && move->goes_forward && step >= page_now.recording->steps)
        add_limit(step == NO_STEP ? "That move finds nothing without leaving"
                                  : "The move stops here: going on would leave");
    else if (step == NO_STEP)
        text_add(words, move->excuse);
    put_move(step);
}

void page_find(const char *name)
{
    struct bytes bytes = {(const uint8_t *)name, strlen(name)};
    uint32_t step = named_stop(page_now.recording, bytes, words);
    if (step == NO_STEP && is_shortened())
        add_limit(" on");
    put_move(step);
}

static void add_sentence(void)
{
    const struct recording *recording = page_now.recording;
    if (page_now.step < recording->steps) {
        step_sentence(words, &page_now, TENSE_PRESENT);
    } else if (is_shortened()) {
        text_add(words, "The page ends here, but the run goes on.");
    } else {
        if (recording->cut && run_note(words, recording, 0))
            text_add(words, " ");
        ending_sentence(words, &page_now);
        score_text(words, &score);
    }
}

void page_saying(bool is_predicting)
{
    const struct recording *recording = page_now.recording;
    struct question question;
    bool is_asking = is_predicting && question_at(&question, &page_now);
    put_open(NULL, '{');
    if (is_asking)
        question_text(words, &question);
    else
        add_sentence();
    put_number("readingTime", reading_time(&page_now, words->length));
    put_words("sentence");
    put_open("choices", '[');
    for (unsigned i = 0; is_asking && i < CHOICES; i++) {
        question_choice(words, recording, &question, i);
        put_words(NULL);
    }
    put_close(']');
    put_open("findings", '[');
    for (uint32_t i = 0; i < recording->findings.count; i++) {
        const struct finding *finding = &recording->findings.list[i];
        if (is_shortened() ? finding_moment(finding) == page_now.step
                           : finding_belongs(recording, finding, page_now.step))
            put_number(NULL, i);
    }
    put_close(']');
    put_close('}');
}

void page_judge(unsigned choice)
{
    struct verdict verdict = {.choice = choice};
    question_at(&verdict.question, &page_now);
    verdict_count(&verdict, &score, page_now.step);
    verdict_text(words, page_now.recording, &verdict);
    if (choice < CHOICES)
        text_printf(words, " Score: %u of %u.", score.right, score.asked);
    put_move(page_now.step + 1);
}
