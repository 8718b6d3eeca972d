#include "tools/output/load.h"

#include "lib/check/check.h"
#include "lib/check/library/sources.h"
#include "lib/record/replay/replay.h"
#include "tools/base/limits.h"
#include "tools/output/pieces.h"

#include <time.h>

#define PIECE_SECONDS 0.05 /* for a piece's replay, and again for its checks. The rest can wait */

static struct recording recording;
static GPtrArray *blocks;
static GByteArray *tape; /* joined up from pieces */
static bool was_refused;
static double deadline, grace; /* in seconds of this thread's CPU time */

static void *take(size_t size)
{
    void *block = g_try_malloc(size);
    g_ptr_array_add(blocks, block);
    was_refused |= !block;
    return block;
}

static double cpu_seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_past_deadline(bool begins)
{
    double now = cpu_seconds();
    if (begins)
        deadline = MAX(deadline, now + grace);
    return now > deadline;
}

static const char *begin(GBytes *file)
{
    g_clear_pointer(&blocks, g_ptr_array_unref);
    g_clear_pointer(&tape, g_byte_array_unref);
    blocks = g_ptr_array_new_with_free_func(g_free);
    tape = g_byte_array_new();
    was_refused = false;

    struct map map;
    const char *problem =
        map_open(&map, (struct bytes){g_bytes_get_data(file, NULL), g_bytes_get_size(file)});
    if (!problem)
        recording_begin(&recording, &map, take);
    return problem;
}

/* Returns NULL, or what is wrong. */
static const char *take_parcel(GBytes *map, struct bytes *parcels, struct run_time time)
{
    static const GBytes *last_map; /* a run that fails may leave only pieces */
    bool goes_on = recording.parcel.facts.is_piece && map == last_map;
    struct parcel parcel;
    const char *problem = parcel_read(&parcel, parcels);
    if (problem || (!goes_on && (problem = begin(map))))
        return problem;
    last_map = map;
    struct bytes *part = &parcel.parts[PART_TAPE];
    if (parcel.facts.is_piece || tape->len) {
        g_byte_array_append(tape, part->data, part->size);
        *part = (struct bytes){tape->data, tape->len};
    }
    deadline = cpu_seconds() + time.allowed - time.used;
    grace = parcel.facts.is_piece ? PIECE_SECONDS : GRACE_SECONDS(time.allowed);
    time_is_up = parcel.facts.is_piece || time.allowed > 0 ? is_past_deadline : NULL;
    recording_replay(&recording, &parcel);
    check_recording(&recording);
    return NULL;
}

void SIZED(load_pieces)(GBytes *map, GByteArray *received)
{
    struct bytes rest = {received->data, received->len};
    while (parcel_is_piece(rest) && !take_parcel(map, &rest, (struct run_time){0}))
        continue;
    g_byte_array_remove_range(received, 0, received->len - rest.size);
}

struct recording *load_recording(GBytes *map, struct bytes *parcels, struct run_time time,
                                 GError **error)
{
    do {
        const char *problem = take_parcel(map, parcels, time);
        if (problem)
            return FAIL_WITH_NULL(error, "cannot read what the kernel sent: %s", problem);
    } while (recording.parcel.facts.is_piece);
    sources_find(&recording);
    return &recording;
}

bool load_is_short_of_memory(void)
{
    bool ran_out = recording.outcome.ending == ENDED_BY_MEMORY || recording.cut == CUT_BY_MEMORY;
    return was_refused || (ran_out && limits_are_tight());
}
