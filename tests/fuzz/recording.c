/* Any bytes are refused as a parcel, or give a recording that can be checked and explained.
 *
 * A checksum stops nearly every change, so the input is also tried as the tape of a sound parcel,
 * behind the first state of a real recording. */
#include "lib/check/check.h"
#include "lib/views/report.h"
#include "tests/fuzz/fuzz.h"
#include "tests/unit/recordings.h"

#include <stdlib.h>

static _Alignas(8) uint8_t memory[16 << 20], packed[2 << 20];
static size_t memory_used, packed_size;

static void *take(size_t size)
{
    if (size > sizeof memory - memory_used)
        return NULL;
    memory_used += size;
    return memory + memory_used - size;
}

static void pack(const char *bytes, size_t size)
{
    memcpy(packed + packed_size, bytes, size);
    packed_size += size;
}

static void explain(struct bytes map, struct bytes parcel)
{
    static struct recording recording;
    memory_used = 0;
    TEXT(log, 100);
    if (!recording_load(&recording, map, &parcel, take))
        report_run(log, &recording, &(struct options){.show = SHOW_STEPS}, NO_STEP);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct bytes map;
    static const struct recording *real;
    static uint8_t tape[1 << 20];
    if (!real) {
        map = saved_recording("callbacks").map;
        real = real_recording("callbacks");
    }
    explain(map, (struct bytes){data, size});

    struct state_reader first;
    states_seek(&first, &real->states, size % STATE_KEY_INTERVAL);
    size_t start = (size_t)(first.next - real->states.tape.data);
    size = MIN(size, sizeof tape - start);
    memcpy(tape, real->states.tape.data, start);
    memcpy(tape + start, data, size);
    struct parcel parcel = real->parcel;
    parcel.parts[PART_TAPE] = (struct bytes){tape, start + size};
    packed_size = 0;
    parcel_write(&parcel, pack);
    explain(map, (struct bytes){packed, packed_size});
    return 0;
}
