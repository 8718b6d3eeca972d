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
