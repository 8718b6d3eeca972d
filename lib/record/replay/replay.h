/* From a parcel to a recording: plays the tape once, and builds what makes any step quick to reach,
 * which is the keys to the states, the history of memory and the tree of calls. */
#pragma once

#include "lib/record/step.h"

/* A recording without a step. The map's bytes must outlive it, and so must all that `take` gives.
 * Where that runs out, the recording is cut. */
void recording_begin(struct recording *recording, const struct map *map,
                     void *(*take)(size_t size));

/* The parcel's bytes must outlive the recording, or last until the next call. That follows each
 * piece (parcel.h), with the tape joined up from its start, and goes on where this one stopped. A
 * piece is replayed only as far as nothing that comes later can change the result. */
void recording_replay(struct recording *recording, const struct parcel *parcel);

/* A home that limits the time of the replay and of the checks sets this. It is asked with `begins`
 * as each of the two starts, and then now and again. Once it says yes, that one stops. */
extern bool (*time_is_up)(bool begins);

/* Asks that after a step, unless the step was quick and it has been asked lately. */
static inline bool is_late_after(const struct step *step, uint32_t first)
{
    enum { QUICK_STEPS = 1024 };
    return time_is_up && (step->passage.has_left || (step->number - first) % QUICK_STEPS == 0) &&
           time_is_up(step->number == first);
}
