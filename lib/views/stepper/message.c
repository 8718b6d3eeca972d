/* The words under the registers: what the next instruction does, findings, how the program ended,
 * or predict mode's question. */
#include "lib/explain/finding.h"
#include "lib/explain/motion.h"
#include "lib/explain/reading.h"
#include "lib/explain/sentence.h"
#include "lib/views/stepper/panes.h"

static char paragraph_buffer[2048];
static struct text *const paragraph = TEXT_IN(paragraph_buffer);

static void end_paragraph(struct pen *pen, uint8_t style)
{
    pen->style = style;
    if (paragraph->length)
        pen_wrap(pen, paragraph->string);
    text_truncate(paragraph, 0);
}

/* How many bytes of whole clauses two messages begin with alike. */
static size_t shared_clauses(const char *one, const char *other)
{
    size_t shared = 0;
    for (size_t i = 0; one[i] && one[i] == other[i]; i++)
        if (one[i] == ',' && one[i + 1] == ' ')
            shared = i + 2;
    return shared;
}

/* One overflow often gives several findings at once. Only the first has to say who did it. */
static void draw_findings(struct pen *pen, const struct viewer *viewer)
{
    const struct recording *recording = viewer->now.recording;
    TEXT(earlier, 256);
    TEXT(message, sizeof paragraph_buffer);
    for (uint32_t i = 0; i < recording->findings.count; i++) {
        const struct finding *finding = &recording->findings.list[i];
        if (!finding_belongs(recording, finding, viewer->now.step))
            continue;
        finding_message(message, recording, finding, viewer->intel);
        size_t shared =
            is_overwrite(finding->kind) ? shared_clauses(message->string, earlier->string) : 0;
        text_printf(paragraph, "! %s%s", shared ? "... " : "", message->string + shared);
        end_paragraph(pen, STYLE_BAD);
        text_truncate(earlier, 0);
        text_add(earlier, message->string);
        text_truncate(message, 0);
    }
}

static void draw_events(struct pen *pen, const struct viewer *viewer)
{
    const struct recording *recording = viewer->now.recording;
    draw_findings(pen, viewer);
    for (uint32_t i = 0; i < recording->output.refusal_count; i++) {
        const struct refusal *refusal = &recording->output.refusals[i];
        if (MIN(refusal->stamp, recording->steps) == viewer->now.step)
            refusal_message(paragraph, refusal);
        end_paragraph(pen, STYLE_NOTE);
    }
}

static void draw_ending(struct pen *pen, const struct viewer *viewer)
{
    const struct recording *recording = viewer->now.recording;
    ending_sentence(paragraph, &viewer->now);
    score_text(paragraph, &viewer->score);
    end_paragraph(pen, STYLE_STRONG);
    for (unsigned i = 0; run_note(paragraph, recording, i); i++)
        end_paragraph(pen, STYLE_NOTE);
}

static void draw_question(struct pen *pen, const struct viewer *viewer,
                          const struct question *question)
{
    question_text(paragraph, question);
    end_paragraph(pen, STYLE_NOTE);
    for (unsigned i = 0; i < CHOICES; i++) {
        question_choice(paragraph, viewer->now.recording, question, i);
        if (pen->column && pen->column + 4 + string_width(paragraph->string) > pen->area.width)
            pen_start(pen, pen->row + 1, STYLE_NOTE);
        pen_write(pen, STYLE_NOTE, "[%u] ", i + 1);
        pen_write(pen, STYLE_STRONG, "%s", paragraph->string);
        pen->column += 3;
        text_truncate(paragraph, 0);
    }
    pen_start(pen, pen->row + 1, STYLE_PLAIN);
}

static void draw_verdict(struct pen *pen, const struct viewer *viewer)
{
    const struct verdict *verdict = &viewer->verdict;
    bool has_answered = verdict->choice < CHOICES;
    bool is_right = verdict->choice == verdict->question.answer;
    verdict_text(paragraph, viewer->now.recording, verdict);
    end_paragraph(pen, is_right ? STYLE_GOOD : has_answered ? STYLE_BAD : STYLE_NOTE);

    struct moment before;
    moment_at(&before, viewer->now.recording, viewer->now.step - 1);
    step_sentence(paragraph, &before, TENSE_PAST);
    end_paragraph(pen, STYLE_STRONG);
}

void draw_message(struct pen *pen, const struct viewer *viewer)
{
    struct question question;
    if (viewer->verdict.is_shown) {
        draw_verdict(pen, viewer);
    } else if (viewer->describes_selection && viewer->selection.size) {
        describe_selection(paragraph, viewer);
        end_paragraph(pen, STYLE_STRONG);
    } else if (viewer_question(viewer, &question)) {
        draw_question(pen, viewer, &question);
        draw_events(pen, viewer);
    } else if (viewer->now.step == viewer->now.recording->steps) {
        draw_ending(pen, viewer);
        draw_events(pen, viewer);
    } else {
        draw_events(pen, viewer);
        text_add(paragraph, "► ");
        step_sentence(paragraph, &viewer->now, TENSE_PRESENT);
        end_paragraph(pen, STYLE_STRONG);
    }
}

size_t message_length(const struct viewer *viewer)
{
    enum { WIDTH = 20 };
    struct pen measure = {.area.width = WIDTH};
    draw_message(&measure, viewer);
    return (size_t)measure.row * WIDTH;
}
