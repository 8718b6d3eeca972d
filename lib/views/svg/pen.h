/* SVG's elements. Looks are attributes, not a style sheet, because slide programs ignore those.
 * Colour only repeats what a shape, a shade or a word already says.
 *
 * SVG neither wraps nor measures, and the reader's fonts are unknown. So all text is set in a
 * fixed-width font, where a count of columns gives the width. A string may have several lines. */
#pragma once

#include "lib/base/columns.h"

#define INK   "#1a1d21"
#define RULE  "#8a919b"
#define ALARM "#a8141c"
#define PAPER "#ffffff"

#define LINE_HEIGHT 16
#define HEAD_LENGTH 9 /* of an arrow */
#define OVERRUN_BAR 6 /* the width of the mark on what an overwriting step wrote */

/* docs/pictures.md states what follows from this: 13 units of it are 14.2 of a slide's 960 points.
 */
#define SLIDE_WIDTH  880
#define SLIDE_HEIGHT 495

struct font {
    int size;
    const char *looks; /* attributes */
};

extern const struct font title_font, name_font, body_font, faint_font, small_font, alarm_font,
    small_alarm_font;

extern bool pen_is_large; /* no font is then smaller than the body's */

enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

int font_width(const struct font *font, int columns);
int font_columns(const struct font *font, int width);
int lines_width(const struct font *font, const char *lines);
int lines_count(const char *lines);

/* Opens the file, for a picture that reaches from `left` and from 0 down. */
void svg_begin(struct text *svg, const char *title, int left, int width, int height, bool is_slide);

/* `y` is the middle of the first line. Returns that of the line that would follow. */
int svg_text(struct text *svg, int x, int y, const struct font *font, enum anchor anchor,
             const char *lines);

void svg_box(struct text *svg, int x, int y, int width, int height, const char *looks);

enum heading { HEADING_LEFT, HEADING_RIGHT, HEADING_DOWN };

/* From a dot at (x, y) along the path `route` to a head. */
void svg_arrow(struct text *svg, int x, int y, const char *route, int tip_x, int tip_y,
               enum heading heading, bool is_link);

/* A register's name on a tag whose tip is at (x, y). */
int tag_width(const char *name);
void svg_tag(struct text *svg, int x, int y, const char *name);
