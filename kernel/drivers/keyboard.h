/* The PS/2 keyboard, or the firmware's imitation of one. Only input.c uses it. */
#pragma once

#include <stdbool.h>

/* False if there is no controller. */
bool keyboard_init(void);

/* Takes one byte from the controller; false when it has none. *key is a key of keys.h, or
 * KEY_NONE if the byte was not a press of one. */
bool keyboard_read(int *key);
