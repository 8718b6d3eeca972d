#include "lib/record/output.h"

#include "lib/base/bytes.h"

#define BYTES_PER_PIECE 16u

bool output_init(struct output *output, struct arena *arena, uint32_t capacity)
{
    *output = (struct output){
        .bytes = arena_take(arena, capacity),
        .capacity = capacity,
        .pieces = arena_take(arena, capacity / BYTES_PER_PIECE * sizeof(struct output_piece)),
        .piece_capacity = capacity / BYTES_PER_PIECE,
    };
    return output->bytes && output->pieces;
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
    for (uint32_t i = 0; i < output->refusal_count; i++)
        if (output->refusals[i].number == refusal.number)
            return;
    if (output->refusal_count < REFUSAL_LIMIT)
        output->refusals[output->refusal_count++] = refusal;
}
