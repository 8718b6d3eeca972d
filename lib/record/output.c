#include "lib/record/output.h"

void output_init(struct output *output, void *room, uint32_t capacity)
{
    *output = (struct output){
        .pieces = room,
        .piece_capacity = capacity / sizeof(struct output_piece),
        .bytes = (char *)room + capacity,
        .capacity = capacity,
    };
}

/* A write joins the piece before it within one step, in the middle of a UTF-8 character, and once
 * pieces grow scarce. */
static bool joins_last_piece(const struct output *output, uint32_t stamp, int descriptor,
                             char first)
{
    if (!output->piece_count)
        return false;
    const struct output_piece *last = &output->pieces[output->piece_count - 1];
    return last->descriptor == descriptor && (last->stamp == stamp || (first & 0xc0) == 0x80 ||
                                              output->piece_count > output->piece_capacity / 2);
}

void output_add(struct output *output, uint32_t stamp, int descriptor, const char *bytes,
                size_t size)
{
    size_t kept = output->dropped ? 0 : MIN(size, output->capacity - output->size);
    if (kept && !joins_last_piece(output, stamp, descriptor, bytes[0])) {
        if (output->piece_count == output->piece_capacity)
            kept = 0;
        else
            output->pieces[output->piece_count++] =
                (struct output_piece){stamp, output->size, output->size, descriptor};
    }
    output->dropped += size - kept;
    if (kept) {
        memcpy(output->bytes + output->size, bytes, kept);
        output->size += (uint32_t)kept;
        output->pieces[output->piece_count - 1].end = output->size;
    }
}

void output_add_refusal(struct output *output, struct refusal refusal)
{
    uint32_t files = refusal.is_file;
    for (const struct refusal *old = output->refusals;
         old < output->refusals + output->refusal_count; old++) {
        if (old->number == refusal.number && strcmp(old->name, refusal.name) == 0)
            return;
        files += refusal.is_file && old->is_file;
    }
    if (output->refusal_count < REFUSAL_LIMIT && files <= MISSED_FILE_LIMIT)
        output->refusals[output->refusal_count++] = refusal;
}

void output_pack(const struct output *output, struct parcel *parcel)
{
    parcel->facts.dropped = output->dropped;
    parcel->parts[PART_OUTPUT] = (struct bytes){(const uint8_t *)output->bytes, output->size};
    parcel->parts[PART_PIECES] = (struct bytes){(const uint8_t *)output->pieces,
                                                output->piece_count * sizeof *output->pieces};
    parcel->parts[PART_REFUSALS] = (struct bytes){(const uint8_t *)output->refusals,
                                                  output->refusal_count * sizeof *output->refusals};
}

void output_unpack(struct output *output, const struct parcel *parcel)
{
    const struct bytes *parts = parcel->parts;
    *output = (struct output){
        .bytes = (char *)parts[PART_OUTPUT].data,
        .size = (uint32_t)parts[PART_OUTPUT].size,
        .dropped = parcel->facts.dropped,
        .pieces = (struct output_piece *)parts[PART_PIECES].data,
        .piece_count = (uint32_t)(parts[PART_PIECES].size / sizeof *output->pieces),
        .refusal_count = MIN(parts[PART_REFUSALS].size / sizeof *output->refusals, REFUSAL_LIMIT),
    };
    memcpy(output->refusals, parts[PART_REFUSALS].data,
           output->refusal_count * sizeof *output->refusals);
}
