#include "lib/views/screen/keys.h"

#include "lib/views/screen/grid.h"

enum { ERASE_LINE = 'U' - '@' };

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

void editor_key(struct editor *editor, int key)
{
    if (key == ERASE_LINE) {
        editor->length = 0;
    } else if (key == KEY_BACKSPACE) {
        while (editor->length && continues_character(editor->line[--editor->length]))
            continue;
    } else if ((key >= ' ' || key == '\t') && key <= UINT8_MAX && !editor_is_full(editor)) {
        editor->line[editor->length++] = (char)key;
    }
}

void editor_show(struct text *text, const struct editor *editor, int width)
{
    size_t start = text->length;
    size_t from = editor->length > 3 * (size_t)width ? editor->length - 3 * (size_t)width : 0;
    for (;; from++) {
        if (from && from < editor->length && continues_character(editor->line[from]))
            continue;
        text_truncate(text, start);
        text_add_safe(text, editor->line + from, editor->length - from);
        if (from == editor->length || string_width(text->string + start) <= width)
            return;
    }
}
