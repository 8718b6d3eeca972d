#include "lib/views/svg/captions.h"

#include "lib/explain/finding.h"
#include "lib/explain/names.h"
#include "lib/views/svg/pen.h"

#define PROSE_SIZE      2048
#define PARAGRAPH_LINES 8
#define PARAGRAPH_SPACE 6
#define SAMPLE_INDENT   4
#define SAMPLE_LENGTH   32

/* Leaves `words` empty. */
static void write_words(struct column *column, const struct font *font, int most,
                        struct text *words)
{
    TEXT(lines, PROSE_SIZE);
    lines_wrap(lines, words, font_columns(font, column->width), most);
    svg_text(column->svg, column->x, column->y + LINE_HEIGHT / 2, font, ANCHOR_START,
             lines->string);
    column->y += lines_count(lines->string) * LINE_HEIGHT;
}

void caption_title(struct text *text, const struct map *map)
{
    add_map_string(text, map, map->header->name);
    text_add(text, *map_string(map, map->header->options) ? "  " : "");
    add_map_string(text, map, map->header->options);
}

static void add_source_line(struct text *words, const struct map *map,
                            const struct map_instruction *instruction)
{
    if (!add_source_position(words, map, instruction))
        return;
    const char *source = map_source_line(map, instruction->file, instruction->line);
    text_add(words, "  ");
    while (source && *source == ' ')
        source++;
    if (source)
        text_add_safe(words, source, strlen(source));
}

static void add_moment(struct text *words, const struct moment *moment, bool intel)
{
    const struct recording *recording = moment->recording;
    bool is_end = moment->step == recording->steps;
    text_printf(words, "step %u of %u, %s ", moment->step, recording->steps,
                is_end ? "at" : "before");
    if (!add_code_name(words, recording, moment->state.pc, false))
        text_printf(words, "0x%" PRIxWORD, moment->state.pc);
    text_add(words, is_end ? ". " : ": ");
    if (!is_end) {
        add_instruction_text(words, moment, moment->state.pc, intel);
        return;
    }
    text_add(words,
             recording->cut ? "The recording stops here. Later, the program " : "The program ");
    ending_message(words, recording);
    text_add_char(words, '.');
}

void caption_above(struct column *column, const struct moment *moment, bool intel)
{
    TEXT(words, PROSE_SIZE);
    caption_title(words, &moment->recording->map);
    write_words(column, &title_font, 2, words);
    column->y += PARAGRAPH_SPACE;
    add_source_line(words, &moment->recording->map, moment->instruction);
    write_words(column, &faint_font, 1, words);
    add_moment(words, moment, intel);
    write_words(column, &faint_font, 2, words);
}

/* Returns the `x` of the next entry. */
static int draw_key_entry(const struct column *column, int x, bool is_link)
{
    const char *words = is_link ? "saved frame pointer" : "pointer";
    int y = column->y + LINE_HEIGHT / 2, tip = x + SAMPLE_LENGTH;
    TEXT(route, 16);
    text_printf(route, "H%d", tip - HEAD_LENGTH);
    svg_arrow(column->svg, x + SAMPLE_INDENT, y, route->string, tip, y, false, is_link);
    svg_text(column->svg, tip + PARAGRAPH_SPACE, y, &faint_font, ANCHOR_START, words);
    return tip + PARAGRAPH_SPACE + font_width(&faint_font, (int)strlen(words) + 3);
}

/* The links come first among the arrows. */
static void draw_key(struct column *column, const struct scene *scene)
{
    int x = column->x;
    if (scene->arrows[0].from->marks & MARK_LINK)
        x = draw_key_entry(column, x, true);
    if (!(scene->arrows[scene->arrow_count - 1].from->marks & MARK_LINK))
        draw_key_entry(column, x, false);
    column->y += LINE_HEIGHT;
}

static void explain_overrun(struct column *column)
{
    svg_box(column->svg, column->x + (SAMPLE_LENGTH - OVERRUN_BAR) / 2, column->y + 2, OVERRUN_BAR,
            LINE_HEIGHT - 4, "fill='" RED "'");
    svg_text(column->svg, column->x + SAMPLE_LENGTH + PARAGRAPH_SPACE, column->y + LINE_HEIGHT / 2,
             &faint_font, ANCHOR_START, "written by the step that did the damage");
    column->y += LINE_HEIGHT;
}

static void explain_rows(struct column *column, const struct scene *scene)
{
    static const unsigned pointers[] = {REG_SP, REG_BP};
    bool has_overrun = false, has_cfa = false;
    for (const struct row *row = scene->rows; row < scene->rows + scene->row_count; row++) {
        has_overrun |= row->marks & MARK_OVERRUN;
        has_cfa |= row->kind == ROW_SLOT && !row->band->has_frame_pointer;
    }
    if (has_overrun)
        explain_overrun(column);
    TEXT(words, 100);
    if (has_cfa)
        text_printf(words, "cfa is where %s was before the frame's CALL.", register_name(REG_SP));
    write_words(column, &faint_font, 2, words);
    for (unsigned i = 0; i < COUNT_OF(pointers); i++) {
        word_t value = scene->moment->state.general[pointers[i]];
        if (!scene_row_at(scene, value))
            text_printf(words, "%s = 0x%" PRIxWORD ", which is outside this picture.",
                        register_name(pointers[i]), value);
        write_words(column, &faint_font, 2, words);
    }
}

void caption_below(struct column *column, const struct scene *scene, bool intel)
{
    const struct recording *recording = scene->moment->recording;
    if (scene->arrow_count)
        draw_key(column, scene);
    explain_rows(column, scene);
    for (uint32_t i = 0; i < recording->findings.count; i++) {
        const struct finding *finding = &recording->findings.list[i];
        uint32_t step = finding_moment(finding);
        if (step != NO_STEP && step != scene->moment->step)
            continue;
        TEXT(words, PROSE_SIZE);
        column->y += PARAGRAPH_SPACE;
        text_printf(words, "%s%s", finding_kind_name(finding->kind),
                    step == NO_STEP ? ", after the recording" : "");
        write_words(column, &alarm_font, 1, words);
        finding_message(words, recording, finding, intel);
        write_words(column, &body_font, PARAGRAPH_LINES, words);
    }
}
