/* Drawing one line of the stack pane. */
#pragma once

#include "lib/views/screen/grid.h"
#include "lib/views/stepper/lines.h"
#include "lib/views/stepper/viewer.h"

/* The pen is at the start of the line, and its area begins with the dividing rule. */
void draw_frame_line(struct pen *pen, const struct viewer *viewer, const struct band *band,
                     const struct line *line);
void draw_column_titles(struct pen *pen);

/* The rest of a line whose sign is drawn, in the pen's style. */
void draw_dead_row(struct pen *pen, const struct row *row, const char *meaning);
