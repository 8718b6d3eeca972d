/* Which frames of a deep stack a picture shows. */
#include "lib/scene/band.h"

/* A recursion is folded where a cycle of up to this many calls repeats, and the fold would hide at
 * least FOLD_MINIMUM frames. */
#define FOLD_PERIOD  4u
#define FOLD_MINIMUM 8u
#define FOLD_SHOWN   2u

#define OUTERMOST_SHARE    16u
#define RUN_CHECK_INTERVAL 1024u /* calls walked between two looks at the last run */

/* Calls that were found to repeat. An endless recursion makes hundreds of thousands, and every
 * picture of it asks again, from nearly the same call. */
struct run {
    const struct map_header *program;
    uint32_t steps;     /* with `program`, which recording it is from */
    uint32_t innermost; /* a call */
    uint32_t end;       /* a depth */
};

static bool is_in_run(const struct recording *recording, const struct run *run, uint32_t index)
{
    uint32_t depth = recording_call(recording, index)->depth;
    return run->program == recording->map.header && run->steps == recording->steps &&
           run->innermost < recording->calls.count && depth >= run->end &&
           call_ancestor(recording, run->innermost, depth) == index;
}

/* The depth of the outermost call, from call `index` out, whose function is also `period` calls
 * further out. */
static uint32_t end_of_repeats(const struct recording *recording, uint32_t index, uint32_t period)
{
    static struct run runs[FOLD_PERIOD];
    struct run *run = &runs[period - 1];
    const struct call *call = recording_call(recording, index);
    uint32_t start = call->depth, end = start + 1;
    if (start <= period)
        return end;
    const struct call *ahead =
        recording_call(recording, call_ancestor(recording, index, start - period));
    while (ahead->function == call->function) {
        end = call->depth;
        if (ahead->parent == NO_CALL)
            break;
        if (end % RUN_CHECK_INTERVAL == 0 && is_in_run(recording, run, call->parent)) {
            end = run->end;
            break;
        }
        call = recording_call(recording, call->parent);
        ahead = recording_call(recording, ahead->parent);
    }
    if (start > end + RUN_CHECK_INTERVAL)
        *run = (struct run){recording->map.header, recording->steps, index, end};
    return end;
}

/* Frames are drawn FOLD_SHOWN times over before their repeats are folded. */
static bool was_just_shown(const struct moment *moment, const struct call *call, uint32_t period)
{
    const struct recording *recording = moment->recording;
    uint32_t depth = call->depth + FOLD_SHOWN * period;
    const struct call *inner =
        recording_call(recording, call_ancestor(recording, (uint32_t)moment->state.call, depth));
    return inner->depth == depth && inner->function == call->function;
}

/* The depth of the next frame worth drawing, from call `index` out. */
static uint32_t skip_repeats(const struct moment *moment, uint32_t index)
{
    const struct call *call = recording_call(moment->recording, index);
    for (uint32_t period = 1; period <= FOLD_PERIOD && call->depth > FOLD_MINIMUM; period++) {
        if (!was_just_shown(moment, call, period))
            continue;
        uint32_t end = end_of_repeats(moment->recording, index, period);
        if (end + FOLD_MINIMUM <= call->depth + 1)
            return end - 1;
    }
    return call->depth;
}

unsigned shown_depths(const struct moment *moment, uint32_t *depths, unsigned budget)
{
    const struct recording *recording = moment->recording;
    unsigned count = 0, outermost = budget / OUTERMOST_SHARE;
    for (uint32_t index = (uint32_t)moment->state.call; index != NO_CALL; count++) {
        uint32_t depth = recording_call(recording, index)->depth;
        depths[count] =
            count + outermost < budget ? skip_repeats(moment, index) : MIN(depth, outermost);
        index = recording_call(recording, call_ancestor(recording, index, depths[count]))->parent;
    }
    return count;
}
