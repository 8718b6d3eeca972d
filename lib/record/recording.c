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

const struct object *recording_block_at(const struct recording *recording, uint32_t state,
                                        word_t address)
{
    for (uint32_t i = recording->objects.count; i-- > 0;) {
        const struct object *object = LIST_AT(&recording->objects, struct object, i);
        if (object->kind == OBJECT_BLOCK && object->member == MAP_NONE && object->born < state &&
            address - object->address < object->size)
            return object;
    }
    return NULL;
}
