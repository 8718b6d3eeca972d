/* Whether a byte has been given a value.
 *
 * The history tells most of that. The exceptions are noted by lib/check/, in a history of their own
 * whose bytes are verdicts: a library's store of an equal value leaves no trace, and a copy of
 * unset bytes gives no value. */
#pragma once

#include "lib/record/recording.h"

enum written { WRITTEN_NO, WRITTEN_YES, WRITTEN_MAYBE /* by a library, unseen */ };

void written_note(struct recording *recording, word_t address, word_t size, enum written verdict,
                  uint32_t stamp);

/* The verdict on some bytes as a whole, in a state: YES if on any. What was written up to the stamp
 * `birth` belonged to whatever was there before. */
enum written written_any(const struct recording *recording, uint32_t state, uint32_t birth,
                         word_t address, word_t size);

/* Says of each of `size` bytes whether it surely has no value. Without a `birth`, NO_STEP, that
 * is so only where it was noted. */
void written_find_unset(const struct recording *recording, uint32_t state, uint32_t birth,
                        word_t address, size_t size, bool *is_unset);
