/* How wide a terminal draws a character. */
#pragma once

#include <stdint.h>

/* How many cells a character takes: 0, 1 or 2. -1 where terminals disagree; a pen writes ? then. */
int character_width(uint32_t character);
