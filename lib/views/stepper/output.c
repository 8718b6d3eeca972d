/* A program's output, as a terminal would have it, but with control bytes spelled out. */

#include "lib/views/stepper/chrome.h"

/* A longer line counts as several, so that finding a line's start is always quick. */
enum { LONGEST_LINE = 1024, TAB_WIDTH = 8 };

/* The start of the line that ends at `end` > 0, its line end included. */
static size_t line_start(const char *bytes, size_t end)
{
    size_t start = end - 1;
    while (start && bytes[start - 1] != '\n' && end - start < LONGEST_LINE)
        start--;
    return start;
}

static void draw_line(struct pen *pen, const char *bytes, size_t size)
{
    TEXT(text, TAB_WIDTH * LONGEST_LINE + 1);
    size -= bytes[size - 1] == '\n';
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        size_t field = text->length;
        while (end < size && bytes[end] != '\t')
            end++;
        text_add_safe(text, bytes + start, end - start);
        if (end < size)
            text_printf(text, "%*s", TAB_WIDTH - string_width(text->string + field) % TAB_WIDTH,
                        "");
    }
    pen->column = 1;
    pen_spill(pen, text->string);
}

int draw_output_end(struct pen *pen, const char *bytes, size_t size, int back)
{
    /* The places where lines start, from the last one that is shown backward. */
    size_t starts[GRID_ROWS + 1] = {size};
    int skipped = 0, count = 0;
    for (; skipped < back && starts[0]; skipped++)
        starts[0] = line_start(bytes, starts[0]);
    struct pen measure = {.area.width = pen->area.width};
    for (; starts[count] && measure.row < pen->area.height; count++) {
        starts[count + 1] = line_start(bytes, starts[count]);
        draw_line(&measure, bytes + starts[count + 1], starts[count] - starts[count + 1]);
    }
    bool has_more = starts[count] || measure.row > pen->area.height;
    int unused_rows = MAX(pen->area.height - measure.row, 0);
    pen->row = MIN(pen->area.height - measure.row, 0);
    for (; count; count--)
        draw_line(pen, bytes + starts[count], starts[count - 1] - starts[count]);
    return has_more ? skipped + 1 : MAX(skipped - unused_rows, 0);
}
