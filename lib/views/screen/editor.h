/* A line that the user is typing. */
#pragma once

#include "lib/base/text.h"

/* All zeros is an empty line. */
struct editor {
    char line[1024];
    size_t length;
};

/* Takes a byte of text, Backspace (0x7f) or Ctrl-U, and ignores any other key. One byte of the
 * line always stays free, for a line end. */
void editor_key(struct editor *editor, int key);

/* Adds the line's end, escaped: as much as fits in `width` cells. */
void editor_show(struct text *text, const struct editor *editor, int width);
