#include "kernel/drivers/keymap.h"

#include "lib/views/screen/keys.h"

enum { CONTROL_MASK = 0x1f };

/* Indexed by scan code. */
static const char PLAIN[] =
    "\0\0331234567890-=\177\tqwertyuiop[]\n\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
static const char SHIFTED[] =
    "\0\033!@#$%^&*()_+\177\tQWERTYUIOP{}\n\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";

/* The keypad sends the same codes as the keys beside it, only without the prefix. */
static const uint16_t MOVES[CODE_LIMIT] = {
    [0x47] = KEY_HOME, [0x48] = KEY_UP,        [0x49] = KEY_PAGE_UP, [0x4a] = '-',
    [0x4b] = KEY_LEFT, [0x4d] = KEY_RIGHT,     [0x4e] = '+',         [0x4f] = KEY_END,
    [0x50] = KEY_DOWN, [0x51] = KEY_PAGE_DOWN,
};

int keymap_key(uint8_t code, struct modifiers modifiers)
{
    if (code >= sizeof PLAIN)
        return MOVES[code];
    bool letter = PLAIN[code] >= 'a' && PLAIN[code] <= 'z';
    if (letter && modifiers.control)
        return PLAIN[code] & CONTROL_MASK;
    return modifiers.shift != (letter && modifiers.caps) ? SHIFTED[code] : PLAIN[code];
}
