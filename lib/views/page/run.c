/* What a page says about the run as a whole. The command works that out, since it has all of the
 * recording, and so can list the findings that lie beyond the page's last step. */
#include "lib/base/json.h"
#include "lib/explain/findings/finding.h"
#include "lib/explain/narration/sentence.h"
#include "lib/views/report.h"

/* docs/pictures.md states these. */
enum { USUAL_STEPS = 1000000, MOST_STEPS = 10000000, STEPS_AFTER_FOCUS = 5000 };
enum { LONG_RUN = 20000, DISTANT_FINDING = 15000 };

static void put_notes(const struct recording *recording, uint32_t steps, uint32_t at, bool intel)
{
    put_open("notes", '[');
    if (steps < recording->steps) {
        text_printf(words,
                    "This page has steps 0 to %d of %d, and leaves out the rest. On the command "
                    "line, --at makes a page that reaches any step up to %u.",
                    step_number(recording, steps), step_number(recording, recording->steps),
                    MOST_STEPS);
        if (at != NO_STEP && at > steps)
            text_printf(words, " Step %d, which was asked for, lies beyond that.",
                        step_number(recording, at));
        put_words(NULL);
    }
    if (map_count(&recording->map, MAP_GLOBALS) > SCENE_GLOBALS) {
        text_printf(words, "The page shows the first %u of %u global variables.", SCENE_GLOBALS,
                    map_count(&recording->map, MAP_GLOBALS));
        put_words(NULL);
    }
    for (unsigned i = 0; run_note(words, recording, i, intel); i++)
        put_words(NULL);
    for (uint32_t i = 0; i < recording->output.refusal_count; i++) {
        put_string(NULL, PHRASE(refusal_message, &recording->output.refusals[i]));
    }
    put_close(']');
}

#define QUOTE_COLUMNS 48 /* fits a phone */

/* The step that did it is named as in the log, though an overwrite shows one step later. */
static void put_finding(const struct recording *recording, const struct finding *finding,
                        uint32_t steps, bool intel)
{
    put_open(NULL, '{');
    put_string("kind", finding_kind_name(finding->kind));
    if (finding->step == NO_STEP)
        text_add(words, "after the recording");
    else
        text_printf(words, "step %d", step_number(recording, finding->step));
    if (finding->count > 1)
        text_printf(words, ", %u times", finding->count);
    if (finding_moment(finding) > steps)
        text_add(words, ", not on this page");
    else
        put_number("step", step_number(recording, finding_moment(finding)));
    put_words("remarks");
    put_flag("isPast", finding_moment(finding) != finding->step);
    put_string("title", PHRASE(finding_title, recording, finding));
    put_string("heading", PHRASE(finding_heading, recording, finding, false));
    put_string("quote", PHRASE(finding_quote, recording, finding, QUOTE_COLUMNS));
    struct source_position at = finding_position(recording, finding);
    if (at.line) {
        put_string("file", map_string(&recording->map, recording->map.files[at.file].name));
        put_number("line", at.line);
    }
    put_string("message", PHRASE(finding_message, recording, finding, intel));
    put_close('}');
}

/* The page lists them behind the findings. */
static void put_detours(const struct recording *recording, uint32_t steps)
{
    const struct detour *detour;
    put_open("detours", '[');
    for (uint32_t i = 0;
         i < TOLD_DETOURS && (detour = recording_detour(recording, i)) && detour->step < steps;
         i++) {
        put_open(NULL, '{');
        put_string("kind", "detour");
        put_number("step", step_number(recording, detour->step));
        text_printf(words, "step %d", step_number(recording, detour->step));
        put_words("remarks");
        put_string("heading", PHRASE(detour_title, recording, detour));
        put_string("quote", "");
        struct moment before;
        moment_at(&before, recording, detour->step);
        put_string("message", PHRASE(step_sentence, &before, TENSE_PAST));
        put_close('}');
    }
    put_close(']');
}

static uint32_t find_focus(const struct recording *recording, uint32_t at)
{
    const struct findings *findings = &recording->findings;
    uint32_t focus = at == NO_STEP && findings->count ? finding_moment(&findings->list[0]) : at;
    return focus > recording->step_zero + MOST_STEPS ? recording->step_zero : focus;
}

uint32_t page_steps(const struct recording *recording, uint32_t at)
{
    uint32_t zero = recording->step_zero;
    uint32_t reach = MIN(find_focus(recording, at) + STEPS_AFTER_FOCUS, zero + MOST_STEPS);
    /* The page checks its steps again, and has no time limit. */
    return MIN(recording->is_late ? recording->checked : recording->steps,
               MAX(reach, zero + USUAL_STEPS));
}

void page_describe(struct text *out, const struct recording *recording, uint32_t at,
                   const struct focus *picture, bool intel)
{
    const struct findings *findings = &recording->findings;
    uint32_t zero = recording->step_zero, focus = find_focus(recording, at);
    uint32_t steps = page_steps(recording, at);
    const struct map *map = &recording->map;
    json_out = out;
    put_open(NULL, '{');
    put_string("program", PHRASE(add_map_string, map, map->header->name));
    put_string("options", PHRASE(add_map_string, map, map->header->options));
    put_string("question", PHRASE(add_map_string, map, map->header->question));
    put_string("advice", PHRASE(add_map_string, map, map->header->advice));
    put_number("word", WORD);
    put_flag("intel", intel);
    put_number("steps", step_number(recording, recording->steps));
    put_number("last", step_number(recording, steps));
    bool is_distant = steps > LONG_RUN && focus > zero + DISTANT_FINDING;
    put_number("opening", step_number(recording, at != NO_STEP || is_distant ? focus : zero));
    put_number("moment", step_number(recording, picture->step));
    put_flag("globals", picture->globals == GLOBALS_ALL);
    put_notes(recording, steps, at, intel);
    put_string("ending", PHRASE(ending_message, recording));
    put_detours(recording, steps);
    put_open("findings", '[');
    for (uint32_t i = 0; i < findings->count; i++)
        put_finding(recording, &findings->list[i], steps, intel);
    put_close(']');
    put_close('}');
}
