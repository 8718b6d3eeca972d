/* The text log's instructions: one step in full, or a call's set-up and finish in brief. */
#pragma once

#include "lib/explain/frame.h"

/* Its source line if that is new, the instruction, what it changed, and a sentence. */
void print_step(const struct moment *moment, bool intel);

/* The CALL and the prologue that built a frame, with the stack after each. */
void print_set_up(const struct frame *frame, bool intel);

/* The same for the epilogue, if the frame is about to be taken down, and what it returns. */
void print_finish(const struct frame *frame, bool intel);
