/* The log: UTF-8 text with \n line ends, to the serial port and the screen, or to the host's
 * virtio port. */
#pragma once

#include "lib/format/options.h"

/* Write with text.h. It is buffered: see console_flush. */
extern struct text *const console;

#define print(...) text_printf(console, __VA_ARGS__)

/* False if the options ask for a virtio device that is not there. */
bool console_init(const struct options *options);

/* Sends everything written so far, and brings the screen up to date. */
void console_flush(void);
