/* Where the log goes: UTF-8 text with \n line ends. */
#pragma once

#include "lib/base/text.h"

/* Set by whoever asks for a log. */
extern struct text *log_out;

#define print(...) text_printf(log_out, __VA_ARGS__)
