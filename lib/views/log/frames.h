/* The text log's pictures: frames as tables, and the EBP chain. */
#pragma once

#include "lib/explain/frame.h"

void print_frame_title(const struct frame *frame);

/* A frame's registers and slots. */
void print_frame(const struct frame *frame, bool intel);

/* All the live frames, outermost first, with long runs of repeats folded. */
void print_stack(const struct moment *moment, bool intel);

/* "Observed calls: swap <- call_swap <- main" */
void print_calls(const struct moment *moment);

void print_chain(const struct moment *moment);
