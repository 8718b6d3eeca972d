/* How one step of a process took in its input, and where a library may have left copies of that.
 * withhold.c asks this. Like it, this is built once for each word size. */
#pragma once

#include "lib/record/step.h"

/* Whether the program named this place for the input: it is no library's buffer, and no mapping. */
bool is_asked_for(const struct recording *recording, const struct step *step, word_t address);

/* Whether, after the step, a frame, a global or a live block is there. */
bool is_own_memory(const struct recording *recording, const struct step *step, word_t address);

/* Whether that is where the step's library had its frames. */
bool is_left_on_stack(const struct recording *recording, const struct step *step, word_t address);

/* Whether it is neither, and really is memory. */
bool is_kept_by_library(const struct recording *recording, const struct step *step, word_t address);

/* scanf gathers a number on its stack, even for `%*d`. */
bool skips_a_field(const struct recording *recording, const struct step *step);

/* A wide stream keeps its input a second time, as wchar_t, and so in other bytes. */
bool reads_wide_text(const struct recording *recording, const struct step *step);

/* How many bytes a realloc may have copied from the block at `*from` to its result; or 0. */
word_t moved_bytes(const struct recording *recording, const struct step *step, word_t *from);
