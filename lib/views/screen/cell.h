/* One character on a screen or a terminal. */
#pragma once

#include <stdint.h>

/* In ANSI's order. */
enum colour { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE, BRIGHT };

/* A PC screen draws what code page 437 has, box lines and arrows included, and ? for the rest. */
struct cell {
    uint16_t character; /* Unicode */
    uint8_t foreground; /* a colour, plus BRIGHT or not */
    uint8_t background; /* a colour without BRIGHT */
};
