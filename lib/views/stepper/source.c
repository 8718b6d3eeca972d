/* The source around the line that runs next: as a pane, and at full width as a panel. */
#include "lib/explain/names.h"
#include "lib/views/stepper/code.h"

enum { ROOMY = 60 };

/* Pages start at the function's heading, the line before its first instruction's, and the last
 * page ends where the function does. */
static int first_line(const struct map *map, const struct map_instruction *at, int height)
{
    const struct map_instruction *last = function_end(map, at);
    const struct map_instruction *entry =
        map_instruction_at(map, map->base + map->functions[at->function].place);
    int origin = entry && entry->file == at->file && entry->line <= at->line ? (int)entry->line : 0;
    origin = MAX(origin - 1, 1);
    int first = origin + page_start(MAX((int)at->line - origin, 0), height);
    if (last->file == at->file && last->line >= at->line)
        first = MAX(MIN(first, (int)last->line - height + 1), origin);
    return MAX(MIN(first, (int)map->files[at->file].lines.count - height + 1), 1);
}

/* A narrow pane gives up most of the indentation, and if need be the spaces that line things up. */
static void draw_line_text(struct pen *pen, const char *line)
{
    size_t indentation = 0;
    while (line[indentation] == ' ')
        indentation++;
    pen_fill(pen, ' ',
             pen->column + (int)(pen->area.width < ROOMY ? (indentation + 3) / 4 : indentation));
    line += indentation;
    TEXT(text, 2 * GRID_COLUMNS);
    text_add_safe(text, line, MIN(strlen(line), 2 * GRID_COLUMNS));
    pen_add_squeezed(pen, text);
    pen_fill(pen, ' ', pen->area.width);
}

/* Line 1 belongs on the pen's row, which may be far above its area. */
static void draw_lines(struct pen *pen, const struct viewer *viewer,
                       const struct map_instruction *at)
{
    const struct map *map = &viewer->now.recording->map;
    uint32_t count = at ? map->files[at->file].lines.count : 0;
    if (!count) {
        pen->row = 0;
        pen->column = 1;
        pen_wrap(pen, at ? "The file could not be read." : "There is no source for this code.");
        return;
    }
    TEXT(largest, 16);
    text_printf(largest, "%u", count);
    int top = pen->row;
    for (pen->row = 0; is_visible(pen) && pen->row - top < (int)count; pen->row++) {
        uint32_t number = (uint32_t)(pen->row - top) + 1;
        draw_mark(pen, &viewer->now, number == at->line);
        pen_printf(pen, "%*u ", (int)largest->length, number);
        pen->style = number == at->line ? pen->style : STYLE_PLAIN;
        draw_line_text(pen, map_source_line(map, at->file, number));
    }
    pen->row = top + (int)count;
}

int source_scroll(const struct viewer *viewer, int height)
{
    const struct map_instruction *at = shown_line(&viewer->now);
    return at ? first_line(&viewer->now.recording->map, at, height) - 1 : 0;
}

void draw_listing(struct pen *pen, const struct viewer *viewer)
{
    draw_lines(pen, viewer, shown_line(&viewer->now));
}

void draw_source(struct grid *grid, struct area area, const struct viewer *viewer)
{
    const struct map *map = &viewer->now.recording->map;
    const struct map_instruction *at = shown_line(&viewer->now);
    TEXT(title, 200);
    if (at)
        add_map_string(title, map, map->files[at->file].name);
    struct pen pen = draw_heading(grid, area, at ? title->string : "source");
    pen.row = -source_scroll(viewer, pen.area.height);
    draw_lines(&pen, viewer, at);
}
