/* The instructions around the one that runs next. */
#include "lib/explain/names.h"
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

/* The instructions of the present source line stand out from the rest. */
static void draw_instruction(struct pen *pen, const struct viewer *viewer,
                             const struct listing *listing, int row)
{
    word_t pc;
    if (!listing_row(listing, row, &pc))
        return;
    TEXT(text, 256);
    add_instruction_text(text, &viewer->now, pc, viewer->intel);
    draw_mark(pen, &viewer->now, pc == listing->pc);
    if (pen->area.width >= ROOMY)
        pen_printf(pen, "%0*" PRIxWORD " ", ADDRESS_DIGITS, pc);
    pen_printf(pen, "%+4d ", (int)(pc - listing->start));
    if (pen->column + string_width(text->string) > pen->area.width)
        drop_target_address(text);
    const struct map_instruction *rows = listing->rows;
    if (pc != listing->pc)
        pen->style =
            !rows || rows[row].line == rows[listing->marked].line ? STYLE_STRONG : STYLE_PLAIN;
    pen_add(pen, text->string);
    pen_fill(pen, ' ', pen->area.width);
    pen->row++;
}

void draw_instructions(struct grid *grid, struct area area, const struct viewer *viewer)
{
    struct listing listing;
    listing_at(&listing, &viewer->now);
    TEXT(title, 200);
    listing_title(title, &listing, &viewer->now);
    struct pen pen = draw_heading(grid, area, title->string);
    int first = MIN(page_start(listing.marked, pen.area.height), listing.count - pen.area.height);
    for (int row = MAX(first, 0); row < listing.count && is_visible(&pen); row++)
        draw_instruction(&pen, viewer, &listing, row);
}
