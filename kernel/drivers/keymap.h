/* The US layout. Every keyboard names its keys here by their codes in scan code set 1. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { CODE_CAPS = 0x3a, CODE_LIMIT = 0x80 };

struct modifiers {
    bool shift, control, caps;
};

/* A key of keys.h, or KEY_NONE. `code` < CODE_LIMIT. */
int keymap_key(uint8_t code, struct modifiers modifiers);
