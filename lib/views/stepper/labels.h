/* Frames' slots, remembered. One picture asks for the same frame several times, and labelling a
 * frame reads the history of every byte in it, which may be megabytes. */
#pragma once

#include "lib/explain/slot.h"

/* Valid until the next call. */
const struct slots *labels_of(const struct frame *frame);

/* Call before looking at another recording. */
void labels_forget(void);
