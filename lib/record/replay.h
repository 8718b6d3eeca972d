/* From a parcel to a recording: plays the tape once, and builds what makes any step quick to reach,
 * which is the keys to the states, the history of memory and the tree of calls. */
#pragma once

#include "lib/record/recording.h"

/* The map's and the parcel's bytes must outlive the recording, and so must all that `take` gives.
 * Where that runs out, the recording is cut. */
void recording_replay(struct recording *recording, const struct map *map,
                      const struct parcel *parcel, void *(*take)(size_t size));
