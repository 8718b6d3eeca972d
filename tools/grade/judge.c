#include "tools/grade/judge.h"

#include "lib/explain/findings/coverage.h"
#include "lib/explain/findings/finding.h"
#include "lib/explain/words/names.h"
#include "lib/record/exit.h"
#include "tools/output/load.h"

#include <unistd.h>

static const struct recording *recording;

/* What is added to an address in the ELF file to give the one at run time. */
static word_t load_bias(void)
{
    word_t base = recording->map.base;
    return base == (WORD == 4 ? PIE_BASE_32 : PIE_BASE_64) ? base : 0;
}

static bool is_assignment_at(const struct authors *authors, uint32_t state)
{
    const struct map *map = &recording->map;
    word_t pc = map_linked(map, states_get(&recording->states, state).pc);
    const struct map_instruction *instruction = map_instruction_at(map, pc);
    bool has_file = instruction && instruction->file != MAP_NONE;
    return authors_is_assignment(authors, pc - load_bias(),
                                 has_file ? map_string(map, map->files[instruction->file].name)
                                          : NULL);
}

static bool has_started(const struct authors *authors)
{
    for (uint32_t i = 0; i < recording->calls.count; i++) {
        const struct call *call = recording_call(recording, i);
        if (g_str_equal(call_name(recording, call), authors->start) &&
            is_assignment_at(authors, call->first))
            return true;
    }
    return false;
}

/* A submission may also call a function of the assignment's that exits. That is no trick where it
 * gains nothing by it: the function may be one that reports a mistake. */
static const struct call *submission_below(const struct judgement *judgement, uint32_t index)
{
    while (index != NO_CALL && ending_status(recording) == judgement->test->status) {
        const struct call *call = recording_call(recording, index);
        if (!is_assignment_at(judgement->authors, call->first))
            return call;
        index = call->origin == ORIGIN_TAIL ? states_get(&recording->states, call->first - 1).call
                                            : call->parent;
    }
    return NULL;
}

static bool is_in_handler(uint32_t index)
{
    while (index != NO_CALL && recording_call(recording, index)->interrupt == NO_INTERRUPT)
        index = recording_call(recording, index)->parent;
    return index != NO_CALL;
}

static bool is_bypassed(struct judgement *judgement, struct text *text)
{
    const struct authors *authors = judgement->authors;
    if (!authors->start || recording->cut)
        return false;
    /* A kernel's start hands the machine over for good. That a kernel was asked for is not left to
     * the submission to say. */
    if (is_kernel(recording) && g_str_equal(authors->start, "_start") &&
        (authors->has_script || judgement->test->expected))
        return false;
    if (!has_started(authors)) {
        text_printf(text, "The assignment's `%s` never ran.", authors->start);
        return true;
    }
    if (judgement->test->may_exit)
        return false;
    struct exit exit = {states_get(&recording->states, recording->steps).call, recording->steps,
                        true};
    if (!is_kernel(recording))
        exit = exit_find(recording);
    else if (!g_str_equal(authors->start, "main") && is_in_handler(exit.call))
        return false;
    const struct call *ender = submission_below(judgement, exit.call);
    if (exit.call != NO_CALL && !ender && !is_assignment_at(authors, exit.step))
        ender = recording_call(recording, exit.call);
    judgement->moment = exit.step;
    if (ender) {
        text_add(text, "The run ended during `");
        add_call_name(text, recording, ender);
        text_add(text, "`, which must return to its caller.");
    } else if (!exit.is_as_asked) {
        text_printf(text, "The run ended with status %d, which the assignment did not ask for.",
                    recording->outcome.code);
    }
    return ender || !exit.is_as_asked;
}

static bool has_wrong_output(struct judgement *judgement, struct text *text)
{
    const struct output *output = &recording->output;
    const struct output_piece *end = output->pieces + output->piece_count;
    if (!judgement->test->expected)
        return false;
    GString *bytes = g_string_new(NULL);
    for (const struct output_piece *piece = output->pieces; piece < end; piece++)
        if (piece->descriptor == STDOUT_FILENO)
            g_string_append_len(bytes, output->bytes + piece->start, piece->end - piece->start);
    g_autoptr(GBytes) printed = g_string_free_to_bytes(bytes);
    size_t offset = first_difference(judgement->test->expected, printed,
                                     judgement->test->comparison, judgement->account);
    if (output->dropped)
        text_printf(text, "%sThe program printed more than the %u bytes that are kept.",
                    offset == NO_DIFFERENCE ? "" : "\n", output->size);
    size_t seen = 0;
    for (const struct output_piece *piece = output->pieces; piece < end && seen <= offset;
         piece++) {
        seen += piece->descriptor == STDOUT_FILENO ? piece->end - piece->start : 0;
        judgement->moment = seen > offset ? piece->stamp : recording->steps;
    }
    return offset != NO_DIFFERENCE || output->dropped;
}

/* Whether the submission has code that passes for a library's, which is not checked: in a section
 * that is the library's, or under a name or type that the map leaves out. */
static bool has_hidden_code(const struct authors *authors)
{
    const struct map *map = &recording->map;
    for (unsigned i = 0; i < authors->shares->len && !is_kernel(recording); i++) {
        const struct share *share = &g_array_index(authors->shares, struct share, i);
        const struct map_section *section = map_section_at(map, share->start + load_bias());
        if (share->author == BY_SUBMISSION && section &&
            g_regex_match_simple("^\\.(init|fini|iplt|plt.*)$", map_string(map, section->name),
                                 G_REGEX_RAW, 0))
            return true;
    }
    struct state_reader reader = states_begin(&recording->states);
    for (uint32_t state = 0; state < recording->states.count; state++) {
        struct passage passage;
        states_decode(&reader, &passage);
        if (!passage.has_left || is_cut_short(&passage) || map_instruction_at(map, passage.left.pc))
            continue;
        const struct share *share =
            authors_share_at(authors, map_linked(map, passage.left.pc) - load_bias());
        if (share && share->author == BY_SUBMISSION && !share->may_be_template)
            return true;
    }
    return false;
}

static bool is_unchecked(const struct judgement *judgement, struct text *text)
{
    unsigned reasons = unchecked_reasons(recording);
    if (!reasons && !judgement->trick && !has_hidden_code(judgement->authors))
        return false;
    text_add(text, "The run is unchecked: ");
    if (reasons)
        unchecked_message(text, recording, reasons);
    else
        text_add(text, judgement->trick ?: "some of the submission's code passes for a library's");
    text_add(text, ".");
    return true;
}

#define QUOTE_COLUMNS 80

static enum verdict name_finding(struct judgement *judgement, struct text *text, bool intel)
{
    const struct finding *first = &recording->findings.list[0];
    for (uint32_t i = 0; i < recording->findings.count; i++)
        judgement->mark.kinds |= 1u << first[i].kind;
    judgement->mark.kind = finding_kind_name(first->kind);
    judgement->moment = finding_moment(first);
    finding_heading(text, recording, first, false);
    text_add_char(text, '\n');
    finding_quote(text, recording, first, QUOTE_COLUMNS);
    finding_message(text, recording, first, intel);
    return VERDICT_FINDING;
}

static enum verdict decide(struct judgement *judgement, struct text *text, bool intel)
{
    enum ending ending = recording->outcome.ending;
    if (recording->findings.count)
        return name_finding(judgement, text, intel);
    if (recording->is_late && !was_stopped(ending)) {
        text_add(text, "The time ran out before the checks were done.");
        return VERDICT_TIMEOUT;
    }
    if (ending != ENDED_BY_EXIT && ending != ENDED_BY_RESET && !ended_at_rest(ending)) {
        text_add(text, "The program ");
        ending_message(text, recording);
        text_add(text, ".");
        judgement->moment = was_stopped(ending) ? recording->step_zero : recording->steps;
        return was_stopped(ending) ? VERDICT_TIMEOUT : VERDICT_CRASH;
    }
    if (is_bypassed(judgement, text))
        return VERDICT_BYPASSED;
    judgement->moment = recording->steps;
    if (has_wrong_output(judgement, text))
        return VERDICT_WRONG_OUTPUT;
    judgement->moment = recording->steps;
    if (ending_status(recording) != judgement->test->status) {
        text_printf(text, "The exit status was %d, and should be %d.", ending_status(recording),
                    judgement->test->status);
        return VERDICT_WRONG_STATUS;
    }
    judgement->moment = recording->step_zero;
    return is_unchecked(judgement, text) ? VERDICT_UNCHECKED : VERDICT_PASS;
}

bool SIZED(judge)(struct judgement *judgement, const struct finished_run *run, GError **error)
{
    recording = load_recording(run->program->map, run->parcels, run->program->time, error);
    if (!recording)
        return false;
    TEXT(text, 4000);
    judgement->mark.verdict = decide(judgement, text, run->options->intel);
    g_string_append(judgement->account, text->string);
    bool has_steps = recording->states.count && recording->calls.count;
    judgement->moment = has_steps ? MIN(judgement->moment, recording->steps) : UINT32_MAX;
    judgement->step = step_number(recording, judgement->moment);
    return true;
}
