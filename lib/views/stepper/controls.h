/* What the keys, and the passing of time, do to a viewer. */
#pragma once

#include "lib/views/stepper/viewer.h"

void viewer_start(struct viewer *viewer, const struct recording *recording);

/* False when the user leaves. */
bool viewer_key(struct viewer *viewer, int key);

/* No key came in time. False when it has played to the end, and the next program is due. */
bool viewer_silence(struct viewer *viewer, bool is_unattended);

/* How many milliseconds the present step stays on show while it plays by itself. */
uint32_t viewer_reading_time(const struct viewer *viewer);
