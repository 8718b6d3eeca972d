/* A program's output, as a terminal would have it, but with control bytes spelled out. */
#pragma once

#include "lib/explain/reading.h"
#include "lib/views/screen/grid.h"

/* Draws the end of `bytes`, less its last `back` lines. Returns the largest `back` worth trying. */
int draw_output_end(struct pen *pen, const char *bytes, size_t size, int back);
