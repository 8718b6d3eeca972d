/* What a page says about the run as a whole. The command works that out, since it has all of the
 * recording, and so can list the findings that lie beyond the page's last step. */
#pragma once

#include "lib/base/text.h"
#include "lib/record/recording.h"

/* Writes it as JSON, and returns how many steps the page holds. `at` is the moment that the user
 * chose, or NO_STEP. */
uint32_t page_describe(struct text *out, const struct recording *recording, uint32_t at,
                       bool intel);
