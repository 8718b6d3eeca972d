#include "lib/record/recording.h"

const char *recording_range_name(const struct recording *recording, word_t address)
{
    struct bytes part = recording->parcel.parts[PART_RANGES];
    const struct named_range *ranges = (const struct named_range *)part.data;
    for (size_t i = 0; i < part.size / sizeof *ranges && ranges[i].start <= address; i++)
        if (address < ranges[i].end)
            return ranges[i].name;
    return NULL;
}

bool library_takes(const struct recording *recording, uint32_t step, uint32_t *size)
{
    for (uint32_t low = 0, high = recording->takings.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const struct taking *taking = LIST_AT(&recording->takings, struct taking, middle);
        *size = taking->size;
        if (taking->step == step)
            return true;
        if (taking->step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}
