#include "tools/beside/survey.h"

#include "lib/explain/moves/landmark.h"
#include "lib/explain/words/names.h"
#include "lib/views/report.h"
#include "tools/output/load.h"

static void site_free(void *site)
{
    g_ptr_array_unref(((struct site *)site)->series);
    g_array_unref(((struct site *)site)->columns);
    g_free(site);
}

static GArray *add_series(struct site *site, uint16_t column)
{
    GArray *series = g_array_new(FALSE, FALSE, sizeof(struct occasion));
    g_ptr_array_add(site->series, series);
    g_array_append_val(site->columns, column);
    return series;
}

/* `callee` is empty for a line. `at` may be NULL. */
static struct site *site_of(struct survey *survey, const struct map *map, uint32_t stack,
                            const char *callee, const struct map_instruction *at)
{
    TEXT(name, 2048);
    text_printf(name, "%u %s %u ", stack, callee, *callee && at ? at->column : 0u);
    add_source_position(name, map, at);
    struct site *site = g_hash_table_lookup(survey->sites, name->string);
    if (!site) {
        site = g_new0(struct site, 1);
        site->is_call = *callee;
        site->series = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        site->columns = g_array_new(FALSE, FALSE, sizeof(uint16_t));
        add_series(site, 0);
        g_hash_table_insert(survey->sites, g_strdup(name->string), site);
    }
    site->is_optimized |= at && map->functions[at->function].flags & FUNCTION_OPTIMIZED;
    return site;
}

struct walk {
    struct survey *survey;
    const struct recording *recording;
    const struct map_instruction **latest; /* of each call */
    const struct map_instruction *before;  /* in any call */
    bool *has_recursed;                    /* of each call */
    GHashTable *known;                     /* struct tallies, by stack and instruction */
};

struct tallies {
    struct site *site;
    GArray *own;
};

static void note_call(struct walk *walk, const struct call *call, struct occasion now)
{
    bool has_site = call->origin == ORIGIN_CALL || call->origin == ORIGIN_TAIL;
    struct site *site = site_of(walk->survey, &walk->recording->map, call->stack,
                                call_name(walk->recording, call), has_site ? walk->before : NULL);
    site->host = site->host ?: g_intern_string(call_name(walk->recording, call));
    g_array_append_val(site->series->pdata[0], now);
    if (call->parent != NO_CALL &&
        recording_call(walk->recording, call->parent)->function == call->function)
        walk->has_recursed[call->parent] = true;
}

/* A line begins when control comes from another line of the same call, or jumps back. In a
 * prologue there is no frame to compare yet, and a `rep` instruction counts once. */
static void note_line(struct walk *walk, const struct call *call, const struct map_instruction *at,
                      struct occasion now)
{
    const struct map *map = &walk->recording->map;
    const struct map_instruction *latest = walk->latest[now.call];
    if (!at->line || at == latest || at->flags & INSTRUCTION_PROLOGUE)
        return;
    void *key = GSIZE_TO_POINTER((size_t)call->stack * map_count(map, MAP_INSTRUCTIONS) +
                                 (size_t)(at - map->instructions));
    struct tallies *tallies = g_hash_table_lookup(walk->known, key);
    if (!tallies) {
        struct site *site = site_of(walk->survey, map, call->stack, "", at);
        site->host = site->host ?: g_intern_string(call_name(walk->recording, call));
        tallies = g_new(struct tallies, 1);
        tallies->own = add_series(site, at->column);
        tallies->site = site;
        g_hash_table_insert(walk->known, key, tallies);
    }
    if (!latest || at < latest || latest->line != at->line || latest->file != at->file) {
        g_array_append_val(tallies->site->series->pdata[0], now);
        tallies->site->follows_recursion |= walk->has_recursed[now.call];
    }
    g_array_append_val(tallies->own, now);
    walk->latest[now.call] = at;
}

static void walk_run(struct survey *survey, const struct recording *recording)
{
    g_autofree const struct map_instruction **latest =
        g_new0(const struct map_instruction *, recording->calls.count);
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree bool *has_recursed = g_new0(bool, recording->calls.count);
    struct walk walk = {survey, recording, latest, NULL, has_recursed, known};
    struct state_reader reader;
    states_seek(&reader, &recording->states, 0);
    do {
        struct occasion now = {reader.index, reader.state.call};
        const struct map_instruction *at = map_instruction_at(&recording->map, reader.state.pc);
        if (now.call == NO_CALL)
            continue;
        const struct call *call = recording_call(recording, now.call);
        if (call->first == now.step)
            note_call(&walk, call, now);
        if (at)
            note_line(&walk, call, at, now);
        survey->returns->data[now.call] = at && at->operation == OPERATION_RETURN;
        walk.before = at;
    } while (states_next(&reader));
}

static struct occasion occasion_at(const struct recording *recording, uint32_t step)
{
    return (struct occasion){step, states_get(&recording->states, step).call};
}

bool SIZED(survey)(struct survey *survey, const struct program *program, const char *at,
                   GError **error)
{
    const struct recording *recording = load_recording(
        program->map, &(struct bytes){program->recorded->data, program->recorded->len},
        program->time, error);
    if (!recording)
        return false;
    if (!recording->states.count || !recording->calls.count)
        return fail(error, "--beside has nothing to compare: no step of %s was recorded",
                    program->name);
    uint32_t chosen;
    TEXT(no_moment, 400);
    if (!report_moment(recording, (struct bytes){(const uint8_t *)at, at ? strlen(at) : 0}, &chosen,
                       no_moment))
        return fail(error, "%s", no_moment->string);
    struct occasion focus =
        occasion_at(recording, report_focus(recording, chosen, program->moment).step);
    const struct call *call = call_at(recording, focus.step);
    *survey = (struct survey){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, site_free),
        g_byte_array_new_take(g_malloc0(recording->calls.count), recording->calls.count),
        occasion_at(recording, recording->step_zero),
        focus,
        say("step %d%s", step_number(recording, focus.step),
            PHRASE(add_step_line, recording, focus.step)),
        call ? g_intern_string(call_name(recording, call)) : NULL,
        call && call_fullest(recording, focus.call) == focus.step,
        recording->cut,
    };
    walk_run(survey, recording);
    return true;
}
