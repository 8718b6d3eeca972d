/* The instructions around the one that runs next. */
#include "lib/explain/names.h"
#include "lib/explain/trampoline.h"
#include "lib/views/stepper/code.h"

enum { ROOMY = 54 };

/* "call 8049166 <whacky_function>" loses its number. */
static void drop_target_address(struct text *text)
{
    char *name = text->string;
    while (*name && *name != '<')
        name++;
    if (!*name || name - text->string < 2)
        return;
    char *number = name - 1;
    while (number > text->string && number[-1] != ' ')
        number--;
    memmove(number, name, strlen(name) + 1);
    text->length -= (size_t)(name - number);
}

/* Returns the instruction's length, or 0 where it is not known. */
static unsigned draw_instruction(struct pen *pen, const struct viewer *viewer, word_t pc,
                                 word_t start, uint8_t style)
{
    bool is_now = pc == shown_pc(&viewer->now);
    TEXT(text, 256);
    unsigned length = add_instruction_text(text, &viewer->now, pc, viewer->intel);
    draw_mark(pen, &viewer->now, is_now);
    if (pen->area.width >= ROOMY)
        pen_printf(pen, "%0*" PRIxWORD " ", ADDRESS_DIGITS, pc);
    pen_printf(pen, "%+4d ", (int)(pc - start));
    if (pen->column + string_width(text->string) > pen->area.width)
        drop_target_address(text);
    pen->style = is_now ? pen->style : style;
    pen_add(pen, text->string);
    pen_fill(pen, ' ', pen->area.width);
    pen->row++;
    return length;
}

/* The instructions of the present source line stand out from the rest. */
static void draw_own_code(struct pen *pen, const struct viewer *viewer,
                          const struct map_instruction *at)
{
    const struct map *map = &viewer->now.recording->map;
    const struct map_instruction *last = function_end(map, at);
    word_t start = map->base + map->functions[at->function].place;
    const struct map_instruction *origin = map_instruction_at(map, start);
    if (!origin || origin > at)
        origin = map->instructions;
    int first = page_start((int)(at - origin), pen->area.height);
    first = MAX(MIN(first, (int)(last - origin) + 1 - pen->area.height), 0);
    for (const struct map_instruction *row = origin + first; row <= last && is_visible(pen); row++)
        if (row->function == at->function)
            draw_instruction(pen, viewer, map->base + row->place, start,
                             row->line == at->line ? STYLE_STRONG : STYLE_PLAIN);
}

static void draw_other_code(struct pen *pen, const struct viewer *viewer, word_t pc)
{
    struct trampoline trampoline;
    if (!trampoline_around(&trampoline, &viewer->now, pc)) {
        draw_instruction(pen, viewer, pc, pc, STYLE_PLAIN);
        return;
    }
    for (unsigned offset = 0, length = 1; length && offset < trampoline.size; offset += length)
        length = draw_instruction(pen, viewer, trampoline.address + offset, trampoline.address,
                                  STYLE_STRONG);
}

void draw_instructions(struct grid *grid, struct area area, const struct viewer *viewer)
{
    const struct recording *recording = viewer->now.recording;
    word_t pc = shown_pc(&viewer->now);
    const struct map_instruction *at = map_instruction_at(&recording->map, pc);
    TEXT(title, 200);
    if (at)
        add_map_string(title, &recording->map, recording->map.functions[at->function].name);
    else if (!add_code_name(title, recording, pc, false))
        text_printf(title, "at %" PRIxWORD, pc);
    struct pen pen = draw_heading(grid, area, title->string);
    if (at && recording->map.base + at->place == pc)
        draw_own_code(&pen, viewer, at);
    else
        draw_other_code(&pen, viewer, pc);
}
