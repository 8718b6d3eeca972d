/* What all of the stepper's pictures share: colours, the bars at the top and bottom, headings.
 *
 * Colour only repeats what a sign already says: ► is where the program is, * has just changed,
 * ! is damaged, > is selected. */
#pragma once

#include "lib/format/map.h"
#include "lib/views/screen/grid.h"

enum {
    STYLE_STRONG = STYLE(WHITE + BRIGHT, BLACK),
    STYLE_FAINT = STYLE(BLACK + BRIGHT, BLACK),
    STYLE_LABEL = STYLE(CYAN, BLACK),
    STYLE_HEADING = STYLE(CYAN + BRIGHT, BLACK),
    STYLE_NOTE = STYLE(YELLOW + BRIGHT, BLACK),
    STYLE_GOOD = STYLE(GREEN + BRIGHT, BLACK),
    STYLE_BAD = STYLE(RED + BRIGHT, BLACK),
    STYLE_CURRENT = STYLE(BLACK, CYAN),
    STYLE_CHANGED = STYLE(BLACK, GREEN),
    STYLE_DAMAGED = STYLE(WHITE + BRIGHT, RED),
    STYLE_SELECTED = STYLE(BLACK, WHITE),
    STYLE_BAR = STYLE(WHITE, BLUE),
    STYLE_BAR_STRONG = STYLE(WHITE + BRIGHT, BLUE),
    STYLE_BAR_KEY = STYLE(YELLOW + BRIGHT, BLUE),
};

/* Fills a row of the grid with the bars' colour, and returns a pen at its start. */
struct pen draw_bar(struct grid *grid, int row);

/* A bar of hints such as "n over", each a key, a space and its use; NULL ends them. Returns the
 * first that did not fit. */
const char *const *draw_hints(struct grid *grid, int row, const char *const *hints);

/* Rules off the area's first row, and returns a pen for the rest. */
struct pen draw_heading(struct grid *grid, struct area area, const char *title);

/* A lab's question and what to look for; nothing for a program without them. */
void draw_lesson(struct pen *pen, const struct map *map);

/* As pen_add, but a text that is too long first has each run of spaces made one, up to its
 * first quote. */
void pen_add_squeezed(struct pen *pen, struct text *text);

/* The first item to show so that `position` is in view. It changes a page at a time, since text
 * that stands still is easier to follow than text that creeps. */
int page_start(int position, int height);

static inline bool is_visible(const struct pen *pen)
{
    return pen->row >= 0 && pen->row < pen->area.height;
}

/* output.c: draws the end of `bytes`, less its last `back` lines. Returns the largest `back` worth
 * trying. */
int draw_output_end(struct pen *pen, const char *bytes, size_t size, int back);
