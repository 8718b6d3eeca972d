/* The words below the innermost frame. Popping and returning erase nothing: what the program left
 * behind is still there, and a dangling pointer can still read it. */
#include "lib/views/stepper/panes.h"
#include "lib/views/stepper/rows.h"

enum { MOST_WORDS = 8 };

static word_t frame_edge(const struct viewer *viewer)
{
    return align_down(viewer->innermost.low, WORD);
}

static bool is_dead(const struct viewer *viewer, word_t address)
{
    return is_on_stack(address) && address < frame_edge(viewer);
}

/* The dead bytes that the next instruction reads, or else those that are selected. */
struct focus {
    word_t address;
    uint32_t size; /* a word at most; 0 for none */
    bool is_read;
};

static struct focus find_focus(const struct viewer *viewer)
{
    const struct moment *now = &viewer->now;
    for (unsigned i = 0; now->instruction && i < now->instruction->access_count; i++) {
        const struct map_access *access = &now->instruction->accesses[i];
        word_t address = access_address(&now->recording->map, access, &now->state);
        if (access->flags & ACCESS_READ && is_dead(viewer, address))
            return (struct focus){address, MIN(access->size, WORD), true};
    }
    struct selection selection = viewer->selection;
    uint32_t size = is_dead(viewer, selection.address) ? MIN(selection.size, WORD) : 0;
    return (struct focus){selection.address, size, false};
}

/* How many words to show, so that the last is one that the program's own code wrote. */
static int words_left_behind(const struct viewer *viewer, int count)
{
    const struct moment *now = &viewer->now;
    for (; count > 0; count--) {
        word_t address = frame_edge(viewer) - (unsigned)count * WORD;
        uint32_t stamp = history_stamp(&now->recording->history, now->step, address, WORD);
        if (stamp && !step_ran_library(now->recording, stamp - 1))
            break;
    }
    return count;
}

static void draw_focus(struct pen *pen, const struct moment *now, struct focus focus)
{
    pen->column = 1;
    pen->style = focus.is_read ? STYLE_BAD : STYLE_SELECTED;
    pen_add(pen, focus.is_read ? "!" : ">");
    draw_dead_row(pen, now, focus.address, focus.size,
                  focus.is_read ? "free, about to be read" : "free, not erased");
}

static void start_faint_row(struct pen *pen)
{
    pen->column = 2;
    pen->style = STYLE_FAINT;
}

/* The focus is shown however far down it is, after a gap if need be. */
void draw_dead_stack(struct pen *pen, int direction, const struct viewer *viewer)
{
    int room = MIN(direction > 0 ? pen->area.height - pen->row : pen->row + 1, MOST_WORDS);
    int count = words_left_behind(viewer, room);
    struct focus focus = find_focus(viewer);
    int distance = focus.size ? (int)((frame_edge(viewer) - 1 - focus.address) / WORD) + 1 : 0;
    bool is_far = distance > MAX(room, 0);
    count = is_far ? MIN(count, room - 2) : MAX(count, distance);
    for (int i = 1; i <= count; i++, pen->row += direction) {
        struct pen row = *pen;
        start_faint_row(&row);
        if (i == distance)
            draw_focus(&row, &viewer->now, focus);
        else
            draw_dead_row(&row, &viewer->now, frame_edge(viewer) - (unsigned)i * WORD, WORD,
                          i == 1 ? "free, not erased" : "free");
    }
    if (is_far && room > 1) {
        start_faint_row(pen);
        pen_add(pen, "...");
        pen->row += direction;
    }
    if (is_far)
        draw_focus(pen, &viewer->now, focus);
}
