/* A picture's document: the run as a whole, its findings and output, then its steps. */
#include "kernel/views/picture.h"

#include "kernel/views/picture_chain.h"
#include "kernel/views/picture_code.h"
#include "kernel/views/picture_parts.h"
#include "kernel/views/picture_registers.h"
#include "kernel/views/picture_slots.h"
#include "kernel/views/picture_stack.h"
#include "lib/explain/finding.h"
#include "lib/explain/motion.h"
#include "lib/explain/names.h"
#include "lib/explain/predict.h"
#include "lib/explain/sentence.h"

#define PAGE_OUTPUT (128u * 1024) /* docs/pictures.md states it */
#define PROSE_SIZE  2048

/* The states that a document holds, and the one that it opens at. */
struct excerpt {
    uint32_t first, last, opening;
};

static void send_run(const struct recording *recording, const struct options *options,
                     struct excerpt excerpt)
{
    const struct map *map = &recording->map;
    struct text *line = line_begin("run");
    TEXT(words, PROSE_SIZE);
    add_map_string(words, map, map->header->name);
    field_words(line, "program", words);
    add_map_string(words, map, map->header->options);
    field_words(line, "options", words);
    add_map_string(words, map, map->header->question);
    field_words(line, "question", words);
    add_map_string(words, map, map->header->advice);
    field_words(line, "advice", words);
    text_add(words, recording->cut == CUT_NOT ? "The program "
                                              : "The recording stops here. Later, the program ");
    ending_message(words, recording);
    text_add_char(words, '.');
    field_words(line, "ending", words);
    field_number(line, "word", WORD);
    field_string(line, "sp", register_name(REG_SP));
    field_string(line, "bp", register_name(REG_BP));
    field_flag(line, "intel", options->intel);
    field_number(line, "steps", recording->steps);
    field_number(line, "opening", excerpt.opening);
    line_end();
}

static void send_note(struct text *words)
{
    field_words(line_begin("note"), "text", words);
    line_end();
}

static void send_notes(const struct recording *recording, struct excerpt excerpt)
{
    TEXT(words, PROSE_SIZE);
    if (excerpt.last - excerpt.first < recording->steps) {
        text_printf(words,
                    "A page holds at most %u steps. This one has steps %u to %u of %u, and leaves "
                    "out the rest. The option --at chooses another part.",
                    PAGE_STEPS, excerpt.first, excerpt.last, recording->steps);
        send_note(words);
    }
    if (map_count(&recording->map, MAP_GLOBALS) > PICTURE_GLOBALS) {
        text_printf(words, "The page shows the first %u of %u global variables.", PICTURE_GLOBALS,
                    map_count(&recording->map, MAP_GLOBALS));
        send_note(words);
    }
    for (unsigned i = 0; run_note(words, recording, i); i++)
        send_note(words);
    for (uint32_t i = 0; i < recording->output.refusal_count; i++) {
        refusal_message(words, &recording->output.refusals[i]);
        send_note(words);
    }
}

static void send_findings(const struct recording *recording, const struct options *options)
{
    TEXT(words, PROSE_SIZE);
    for (uint32_t i = 0; i < recording->findings.count; i++) {
        const struct finding *finding = &recording->findings.list[i];
        struct text *line = line_begin("finding");
        field_string(line, "kind", finding_kind_name(finding->kind));
        if (finding_moment(finding) != NO_STEP) {
            field_number(line, "step", finding_moment(finding));
            field_number(line, "cause", finding->step);
        }
        field_flag(line, "fatal", is_fault(finding->kind));
        field_number(line, "count", finding->count);
        finding_message(words, recording, finding, options->intel);
        field_words(line, "message", words);
        line_end();
    }
}

/* The latest output up to the excerpt's end. It goes as bytes: a write may end in mid-character. */
static void send_output(const struct recording *recording, struct excerpt excerpt)
{
    const struct output *output = &recording->output;
    uint32_t count = output->piece_count;
    while (count && MIN(output->pieces[count - 1].stamp, recording->steps) > excerpt.last)
        count--;
    uint32_t end = count ? output->pieces[count - 1].end : 0;
    uint32_t start = end - MIN(end, PAGE_OUTPUT);
    if (start) {
        TEXT(words, WORDS_SIZE);
        text_printf(words, "The page leaves out the first %u bytes of the output.", start);
        send_note(words);
    }
    for (const struct output_piece *piece = output->pieces; piece < output->pieces + count;
         piece++) {
        uint32_t from = MAX(piece->start, start);
        if (from >= piece->end)
            continue;
        struct text *line = line_begin("output");
        field_number(line, "step", MIN(piece->stamp, recording->steps));
        field_bytes(line, "bytes", (const uint8_t *)output->bytes + from, piece->end - from);
        line_end();
    }
}

static uint32_t sentence_part(const struct moment *moment)
{
    if (moment->step == moment->recording->steps)
        return NO_PART;
    TEXT(words, PROSE_SIZE);
    step_sentence(words, moment, TENSE_PRESENT);
    field_words(part_begin("sentence"), "text", words);
    return part_end();
}

static uint32_t question_part(const struct moment *moment)
{
    struct question question;
    if (moment->step == moment->recording->steps || !question_at(&question, moment))
        return NO_PART;
    struct text *part = part_begin("question");
    TEXT(words, WORDS_SIZE);
    question_text(words, &question);
    field_words(part, "text", words);
    question_subject(words, &question);
    field_words(part, "subject", words);
    for (unsigned i = 0; i < CHOICES; i++)
        text_printf(words, i ? " %zx" : "%zx", question.choices[i]);
    field_words(part, "choices", words);
    field_number(part, "answer", question.answer);
    return part_end();
}

static void send_step(const struct moment *moment, const struct moment *before)
{
    struct change change = before ? picture_change(before) : ANY_CHANGE;
    uint32_t place = picture_code(moment);
    uint32_t stack = picture_stack(moment, change);
    uint32_t globals = picture_globals(moment, change);
    uint32_t chain = picture_chain(moment);
    uint32_t sentence = sentence_part(moment);
    uint32_t question = question_part(moment);
    uint32_t finish = MIN(motion_finish(moment->recording, moment->step), moment->recording->steps);

    struct text *line = line_begin("step");
    field_number(line, "n", moment->step);
    field_number(line, "call", (uint32_t)moment->state.call);
    field_number(line, "place", place);
    field_number(line, "stack", stack);
    field_number(line, "globals", globals);
    field_number(line, "chain", chain);
    field_number(line, "sentence", sentence);
    field_number(line, "question", question);
    field_number(line, "finish", finish);
    picture_registers(line, moment, before);
    line_end();
}

static void send_steps(const struct recording *recording, struct excerpt excerpt)
{
    struct moment moment, before;
    for (uint32_t step = excerpt.first; step <= excerpt.last; step++) {
        moment_at(&moment, recording, step);
        send_step(&moment, step == excerpt.first ? NULL : &before);
        before = moment;
    }
}

static void send_document(const struct recording *recording, const struct options *options,
                          struct excerpt excerpt)
{
    document_begin();
    picture_forget_slots();
    send_run(recording, options, excerpt);
    send_findings(recording, options);
    send_notes(recording, excerpt);
    send_output(recording, excerpt);
    send_steps(recording, excerpt);
    document_end();
}

/* A cause comes before its effect, so most of a long run's excerpt lies before the focus. */
static struct excerpt page_excerpt(const struct recording *recording, uint32_t at)
{
    uint32_t focus = at;
    if (focus == NO_STEP && recording->findings.count)
        focus = finding_moment(&recording->findings.list[0]);
    if (focus == NO_STEP)
        focus = 0;
    uint32_t length = MIN(recording->steps, PAGE_STEPS);
    uint32_t first = MIN(focus - MIN(focus, PAGE_STEPS / 4 * 3), recording->steps - length);
    return (struct excerpt){first, first + length, at != NO_STEP || first ? focus : 0};
}

void picture_send(const struct recording *recording, const struct options *options, uint32_t at)
{
    if (!recording->states.count || !recording->calls.count)
        return;
    if (options->html)
        send_document(recording, options, page_excerpt(recording, at));
}
