/* The mark in the source and in the instructions. */
#pragma once

#include "lib/scene/code.h"
#include "lib/views/stepper/panes.h"

/* Starts a row of a listing. ► is for what runs next, and ■ for what ran last. */
static inline void draw_mark(struct pen *pen, const struct moment *now, bool is_current)
{
    pen_start(pen, pen->row,
              !is_current     ? STYLE_LABEL
              : has_left(now) ? STYLE_NOTE
                              : STYLE_CURRENT);
    pen_add(pen, !is_current ? " " : has_left(now) ? "■" : "►");
}
