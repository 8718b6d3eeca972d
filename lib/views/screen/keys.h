/* Keys, whichever keyboard or terminal they come from. */
#pragma once

/* A key is its byte (printable ASCII, a byte of UTF-8, or a control code such as 4 for Ctrl-D),
 * or one of these. */
enum {
    KEY_NONE = 0,
    KEY_TAB = '\t',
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
