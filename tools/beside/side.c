#include "tools/beside/side.h"

#include "lib/explain/findings/finding.h"
#include "lib/explain/moves/landmark.h"
#include "lib/record/moment/own_steps.h"
#include "lib/scene/code.h"
#include "lib/views/svg/layout.h"
#include "tools/base/limits.h"
#include "tools/output/load.h"
#include "tools/output/withhold.h"

enum { MOST_INSTRUCTIONS = 8, MOST_INLINED = 16, QUOTED_BYTES = 200 };

/* Open blocks lie inside each other, and an outer one has the lower number. */
static void name_variable(struct side_row *row, const struct frame *frame,
                          const struct map_variable *variable)
{
    const struct map *map = &frame->moment->recording->map;
    const struct map_function *function = &map->functions[frame->activation.call->function];
    uint32_t owner = function->name;
    for (uint32_t i = 0; i < function->scopes.count; i++) {
        const struct map_scope *scope = &map->scopes[function->scopes.first + i];
        if (scope->inlined && scope->block <= variable->block &&
            pc_is_in(&frame->activation, scope->low, scope->high))
            owner = scope->inlined;
    }
    row->name = SAY(add_map_string, map, variable->name);
    row->owner = SAY(add_map_string, map, owner);
    row->variable = (uint32_t)(variable - map->variables);
}

static void add_meaning(struct text *text, const struct row *row)
{
    if (has_box(row))
        row_meaning(text, row);
    else
        row_value(text, row);
}

static struct side_row row_in_words(const struct row *row)
{
    TEXT(value, WORDS_SIZE);
    bool has_value = row_value(value, row);
    TEXT(note, 2 * WORDS_SIZE);
    row_caption(note, row);
    text_add(note, note->length && *PHRASE(row_note, row) ? ", " : "");
    row_note(note, row);
    struct side_row said = {
        row_kind_name(row),
        SAY(row_tag, row),
        SAY(row_offset, row),
        SAY(row_label, row),
        g_intern_string(note->string),
        g_intern_string(value->string),
        SAY(add_meaning, row),
        row_fill(row),
        .address = row->address,
        .size = row->size,
        .is_idle = !has_value || row->marks & MARK_UNWRITTEN,
        .is_alarming = row->marks & (MARK_DAMAGED | MARK_MISREAD | MARK_MISWRITTEN),
    };
    if (row->kind == ROW_SLOT && slot_is_variable(&row->slot)) {
        name_variable(&said, &row->band->frame, row->slot.variable);
        said.is_out_of_scope = slot_absence(&row->slot);
    }
    return said;
}

/* The variable's lowest row so far, or NULL. */
static struct side_row *row_of(const struct side_frame *frame, const struct map *map,
                               const struct map_variable *variable)
{
    struct side_row *found = NULL;
    FOR_EACH_ROW (row, frame)
        found = row->name && &map->variables[row->variable] == variable ? row : found;
    return found;
}

static void add_slotless(struct side_frame *said, const struct frame *frame,
                         const struct map_variable *variable, const char *has, bool has_value)
{
    const char *label = SAY(add_variable_declaration, &frame->activation, variable);
    struct side_row row = slotless_row(label, has, has_value);
    name_variable(&row, frame, variable);
    if (row.owner != said->name) {
        row.note = say("of %s", row.owner);
        row.meaning = say("%s's %s", row.owner, row.meaning);
    }
    g_array_append_val(said->rows, row);
}

static void add_held(struct side_frame *said, const struct frame *frame, const struct held *held)
{
    struct side_row *slot = row_of(said, &frame->moment->recording->map, held->variable);
    const char *place = SAY(held_place, held);
    if (held->kind == HELD_VARIABLE) {
        const char *value = SAY(held_value, frame, held);
        const char *why = held->registers[0] == REG_NONE ? say("it is the constant %s", value)
                                                         : say("%s is in %s", value, place);
        add_slotless(said, frame, held->variable,
                     say("%s: %s", slot ? "another place now" : "no slot", why), true);
    } else if (slot && has_slot(slot)) {
        slot->meaning = say("%s, came in %s", slot->meaning, place);
        if (!slot->is_idle && !slot->is_alarming)
            slot->note = say("came in %s", place);
    }
}

/* NULL if it is in memory. Of an outer call's registers, only the callee-saved still count. GCC
 * may describe only one piece of an array that lies on the stack whole. */
static const char *whereabouts(const struct frame *frame, const struct map_variable *variable)
{
    const struct map *map = &frame->moment->recording->map;
    const char *where = "no slot: it is optimised out";
    uint32_t described = 0;
    for (uint32_t i = 0; i < variable->locations.count; i++) {
        const struct map_location *location = &map->locations[variable->locations.first + i];
        if (!location_applies(&frame->activation, location) || location->where == WHERE_NOWHERE)
            continue;
        if (location->where < WHERE_REGISTER || location->indirect)
            return NULL;
        described += location->piece_size;
        where = described && described < map->types[variable->type].size ? NO_PLACE : "no slot";
        if (!location->piece_size && location->where == WHERE_CONSTANT)
            where = "no slot: it is a constant";
        else if (!location->piece_size && register_bit(location->reg) & CALLEE_SAVED)
            where = say("no slot: it is kept in %s", register_name(location->reg));
    }
    return where;
}

static void add_the_rest(struct side_frame *said, const struct frame *frame)
{
    const struct map *map = &frame->moment->recording->map;
    struct held held[HELD_LIMIT];
    for (unsigned i = 0, count = frame_held(frame, held); i < count; i++)
        if (held[i].variable)
            add_held(said, frame, &held[i]);
    uint32_t count;
    const struct map_variable *variable = unsorted_variables(&frame->activation, &count);
    for (; said->is_optimized && count--; variable++) {
        const char *where = whereabouts(frame, variable);
        if (where && !(variable->flags & VARIABLE_ARTIFICIAL) && !row_of(said, map, variable) &&
            variable_in_scope(&frame->activation, variable))
            add_slotless(said, frame, variable, where, false);
    }
}

static void frame_clear(void *data)
{
    struct side_frame *frame = data;
    g_ptr_array_unref(frame->inlined);
    g_array_unref(frame->rows);
}

static struct side_frame *add_title(struct side *side, const char *title)
{
    struct side_frame frame = {NULL, title, NO_INDEX, .inlined = g_ptr_array_new(),
                               .rows = g_array_new(FALSE, FALSE, sizeof(struct side_row))};
    g_array_append_val(side->frames, frame);
    return side_frame(side, side->frames->len - 1);
}

static void add_frame(struct side *side, const struct frame *frame)
{
    static struct row rows[BAND_ROWS];
    const struct recording *recording = frame->moment->recording;
    const struct call *call = frame->activation.call;
    struct band band;
    frame_band(&band, rows, frame);
    unfold_band(&band, SLIDE_FOLDING);
    band_choose_base(&band, false);
    const char *name = SAY(band_name, &band);
    struct side_frame *said =
        add_title(side, say("%s, %s", name, PHRASE(add_count, frame->high - frame->low, "byte")));
    said->name = name;
    said->call = frame->index;
    said->is_optimized = call_flags(recording, call) & FUNCTION_OPTIMIZED;
    if (call->origin == ORIGIN_TAIL)
        said->jumper = SAY(add_call_name, recording, call_at(recording, call->first - 1));
    uint32_t inlined[MOST_INLINED];
    for (unsigned i = inlined_calls(&frame->activation, inlined, MOST_INLINED); i--;)
        g_ptr_array_add(said->inlined, (void *)SAY(add_map_string, &recording->map, inlined[i]));
    for (uint32_t i = 0; i < band.count; i++) {
        struct side_row row = row_in_words(&rows[i]);
        g_array_append_val(said->rows, row);
    }
    band_choose_base(&band, true);
    for (uint32_t i = 0; i < band.count; i++)
        frame_row(said, i)->cfa_offset = SAY(row_offset, &rows[i]);
    add_the_rest(said, frame);
}

static void add_frames(struct side *side, const struct moment *moment)
{
    struct shown shown;
    shown_begin(&shown, moment, WAITING_BUDGET);
    while (shown_next_stack(&shown)) {
        for (bool runs = frame_is_running(&shown.frame); runs && shown_next_frame(&shown);) {
            if (shown.folded)
                add_title(side, say("%s left out", PHRASE(add_count, shown.folded, "frame")))
                    ->hides_frames = true;
            if (shown.frame.library_above)
                add_title(side, say("%" PRIuWORD " %s", shown.frame.library_above,
                                    unstepped_frames(moment->recording)));
            if (shown.frame.index != FIRST_FRAME)
                add_frame(side, &shown.frame);
        }
    }
}

static void add_step(struct text *text, const struct moment *moment, bool intel)
{
    text_printf(text, "step %d, before ", step_number(moment->recording, moment->step));
    add_instruction_text(text, moment, moment->state.pc, intel);
}

static void add_instructions(struct text *text, const struct moment *moment, bool intel)
{
    const struct map_instruction *first = moment->instruction;
    struct own_steps steps;
    own_steps_begin(&steps, moment->recording, moment->step);
    for (int count = 0; first && is_on_line(steps.instruction, first->file, first->line); count++) {
        text_add(text, count ? "\n" : "");
        if (count == MOST_INSTRUCTIONS) {
            text_add(text, "...");
            break;
        }
        add_instruction_text(text, moment, steps.at.state.pc, intel);
        if (!own_steps_next(&steps))
            break;
    }
}

static const char *source_of(const struct map *map, uint32_t file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *line;
    for (uint32_t number = 1; (line = map_source_line(map, file, number)); number++)
        g_string_append_printf(text, "%s\n", line);
    return g_intern_string(text->str);
}

/* `sources` keeps each file's text. */
static void describe(struct side *side, const struct recording *recording, struct occasion at,
                     bool intel, const char **sources)
{
    const struct map *map = &recording->map;
    struct moment moment;
    moment_at(&moment, recording, at.step == NO_INDEX ? call_fullest(recording, at.call) : at.step);
    const struct map_instruction *line = shown_line(&moment);
    if (line && !sources[line->file])
        sources[line->file] = source_of(map, line->file);
    *side = (struct side){
        SAY(add_map_string, map, map->header->options),
        say("In the end, the %s %s.", program_noun(recording), PHRASE(ending_message, recording)),
        step_number(recording, moment.step),
        line ? line->line : 0,
        SAY(add_map_string, map, line ? map->files[line->file].name : 0),
        line ? sources[line->file] : "",
        SAY(add_source_line, map, line, QUOTED_BYTES),
        SAY(add_step, &moment, intel),
        SAY(add_instructions, &moment, intel),
        g_array_new(FALSE, FALSE, sizeof(struct side_frame)),
        counts_from_cfa(&moment),
    };
    g_array_set_clear_func(side->frames, frame_clear);
    add_frames(side, &moment);
}

static GByteArray *excerpt;

static void add_to_excerpt(const char *bytes, size_t size)
{
    g_byte_array_append(excerpt, (const uint8_t *)bytes, (unsigned)size);
}

bool SIZED(describe)(struct side *sides, const struct occasion *moments, unsigned count,
                     const struct program *program, bool intel, GError **error)
{
    struct recording *recording = load_recording(
        program->map, &(struct bytes){program->recorded->data, program->recorded->len},
        program->time, error);
    if (!recording)
        return false;
    g_autofree const char **sources = g_new0(const char *, map_count(&recording->map, MAP_FILES));
    describe(sides, recording, moments[0], intel, sources);
    if (count == 1)
        return true;
    g_autoptr(GByteArray) kept = excerpt = g_byte_array_new();
    if (!excerpt_without_secrets(recording, recording->steps, add_to_excerpt))
        return fail(error, "there is too little memory for the page; " MEMORY_ADVICE);
    recording =
        load_recording(program->map, &(struct bytes){kept->data, kept->len}, program->time, error);
    for (unsigned i = 1; recording && i < count; i++)
        describe(&sides[i], recording, moments[i], intel, sources);
    return recording;
}
