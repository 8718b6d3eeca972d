/* The words below the innermost frame. Popping and returning erase nothing: what the program left
 * behind is still there, and a dangling pointer can still read it. */
#include "lib/views/stepper/panes.h"
#include "lib/views/stepper/row.h"

enum { MOST_WORDS = 8 };

static void draw_focus(struct pen *pen, const struct row *focus, bool is_read)
{
    pen->column = 1;
    pen->style = is_read ? STYLE_BAD : STYLE_SELECTED;
    pen_add(pen, is_read ? "!" : ">");
    draw_dead_row(pen, focus, is_read ? "free, about to be read" : "free, not erased");
}

static void start_faint_row(struct pen *pen)
{
    pen->column = 2;
    pen->style = STYLE_FAINT;
}

/* The focus is the dead bytes that the next instruction reads, or else those that are selected. It
 * is shown however far down it is, after a gap if need be. */
void draw_dead_stack(struct pen *pen, int direction, const struct viewer *viewer)
{
    struct band band;
    struct row words[MOST_WORDS];
    int room = MAX(MIN(direction > 0 ? pen->area.height - pen->row : pen->row + 1, MOST_WORDS), 0);
    int count = (int)dead_band(&band, words, &viewer->innermost, (unsigned)room);
    struct row focus = dead_row_to_be_read(&band);
    bool is_read = focus.size;
    if (!is_read && is_dead_stack(&viewer->now, viewer->selection.address))
        focus =
            dead_row(&band, viewer->selection.address, MIN(viewer->selection.size, WORD), MAP_NONE);
    const struct row *focused = focus.size ? row_at(words, band.count, focus.address) : NULL;
    bool is_far = focus.size && !focused;
    count = is_far ? MIN(count, room - 2) : MAX(count, focused ? (int)(focused - words) + 1 : 0);
    for (int i = 0; i < count; i++, pen->row += direction) {
        struct pen line = *pen;
        start_faint_row(&line);
        if (&words[i] == focused)
            draw_focus(&line, &focus, is_read);
        else
            draw_dead_row(&line, &words[i], i ? "free" : "free, not erased");
    }
    if (is_far && room > 1) {
        start_faint_row(pen);
        pen_add(pen, "...");
        pen->row += direction;
    }
    if (is_far)
        draw_focus(pen, &focus, is_read);
}
