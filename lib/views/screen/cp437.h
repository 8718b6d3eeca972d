/* Code page 437, the characters of a PC's text mode. */
#pragma once

#include <stdint.h>

/* The code of a Unicode character, or that of '?'. */
uint8_t cp437_from_unicode(uint16_t character);
