/* Keys, whichever keyboard or terminal they come from, and a line that is typed with them. */
#pragma once

#include "lib/base/text.h"

/* A key is its byte (printable ASCII, a byte of UTF-8, or a control code such as 4 for Ctrl-D),
 * or one of these. */
enum {
    KEY_NONE = 0,
    KEY_ENTER = '\n',
    KEY_ESCAPE = 0x1b,
    KEY_BACKSPACE = 0x7f,
    KEY_UP = 0x100,
    KEY_DOWN,
    KEY_RIGHT,
    KEY_LEFT,
    KEY_HOME,
    KEY_END,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_RESIZE, /* the terminal sent ESC [ 8 ; rows ; columns t */
};

/* All zeros is an empty line. */
struct editor {
    char line[1024];
    size_t length;
};

static inline bool editor_is_full(const struct editor *editor)
{
    return editor->length == sizeof editor->line - 1;
}

/* Takes a byte of text, Backspace or Ctrl-U, and ignores any other key. One byte of the
 * line always stays free, for a line end. */
void editor_key(struct editor *editor, int key);

/* Adds the line's end, escaped: as much as fits in `width` cells. */
void editor_show(struct text *text, const struct editor *editor, int width);
