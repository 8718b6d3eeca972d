/* What is on show while a program runs: a word on the wait, or its request for input. */
#pragma once

#include "kernel/trace/trace.h"

/* Call before each run. */
void ask_prepare(const struct map *map);

input_source ask_for_input;
