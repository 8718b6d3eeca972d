#include "kernel/player/ask.h"

#include "kernel/player/display.h"
#include "lib/explain/names.h"
#include "lib/views/screen/editor.h"
#include "lib/views/stepper/chrome.h"
#include "lib/views/stepper/output.h"

enum { KEY_END_OF_INPUT = 'D' - '@' };

static struct {
    const struct map *map;
    bool has_ended;
    struct editor editor;
    size_t given; /* how much of a finished line the program has read */
    /* The latest of the output and of what was typed, in order, as a terminal would show them. */
    char transcript[8192];
    size_t transcript_size;
    uint32_t output_seen;
} asking;

static void draw_title(struct grid *grid, const char *state)
{
    TEXT(name, 200);
    add_map_string(name, asking.map, asking.map->header->name);
    struct pen pen = draw_bar(grid, 0);
    pen.style = STYLE_BAR_STRONG;
    pen_printf(&pen, "%s  %s", name->string, state);
}

static void paint_running(struct grid *grid, void *context)
{
    (void)context;
    draw_title(grid, "is running and being recorded");
    draw_hints(grid, grid->rows - 1, (const char *const[]){"Ctrl-C stop", NULL});
}

static void paint_request(struct grid *grid, void *context)
{
    static const char *const hints[] = {"Enter send the line", "Ctrl-D end the input", NULL};
    (void)context;
    draw_title(grid, "is waiting for input");
    struct pen pen =
        draw_heading(grid, (struct area){0, 1, grid->columns, grid->rows - 4}, "so far");
    draw_output_end(&pen, asking.transcript, asking.transcript_size, 0);

    pen = draw_heading(grid, (struct area){0, grid->rows - 3, grid->columns, 2},
                       "type a line of standard input");
    TEXT(typed, 4 * GRID_COLUMNS);
    editor_show(typed, &asking.editor, grid->columns - 5);
    pen.style = STYLE_STRONG;
    pen_printf(&pen, " > %s█", typed->string);
    draw_hints(grid, grid->rows - 1, hints);
}

void ask_prepare(const struct map *map)
{
    memset(&asking, 0, sizeof asking);
    asking.map = map;
    display_show(paint_running, NULL);
}

static void remember(const char *bytes, size_t size)
{
    size_t added = MIN(size, sizeof asking.transcript);
    size_t kept = MIN(asking.transcript_size, sizeof asking.transcript - added);
    memmove(asking.transcript, asking.transcript + asking.transcript_size - kept, kept);
    memcpy(asking.transcript + kept, bytes + size - added, added);
    asking.transcript_size = kept + added;
}

static void read_line(void)
{
    struct editor *editor = &asking.editor;
    editor->length = asking.given = 0;
    for (;;) {
        int key = display_ask(paint_request, NULL, display_patience());
        if (key == KEY_ENTER)
            editor->line[editor->length++] = '\n';
        /* No key means Ctrl-C, or that nobody is there. Either way it is no use asking again. */
        asking.has_ended = key == KEY_NONE || (key == KEY_END_OF_INPUT && !editor->length);
        if (key == KEY_ENTER || key == KEY_END_OF_INPUT || key == KEY_NONE)
            break;
        editor_key(editor, key);
    }
    remember(editor->line, editor->length);
    display_show(paint_running, NULL);
}

size_t ask_for_input(const struct output *so_far, char *buffer, size_t size)
{
    if (asking.given == asking.editor.length && !asking.has_ended && size) {
        remember(so_far->bytes + asking.output_seen, so_far->size - asking.output_seen);
        asking.output_seen = so_far->size;
        read_line();
    }
    size = MIN(size, asking.editor.length - asking.given);
    memcpy(buffer, asking.editor.line + asking.given, size);
    asking.given += size;
    return size;
}
