#include "lib/scene/code.h"

#include "lib/explain/names.h"

static word_t shown_pc(const struct moment *now)
{
    return has_left(now) ? state_before(now).pc : now->state.pc;
}

static bool has_line(const struct map_instruction *instruction)
{
    return instruction && instruction->file != MAP_NONE;
}

/* Code without lines, such as a trampoline or a PC thunk, shows its caller's. A jump that ended the
 * program began no call, and shows its own. */
const struct map_instruction *shown_line(const struct moment *now)
{
    const struct map *map = &now->recording->map;
    const struct map_instruction *instruction = map_instruction_at(map, shown_pc(now));
    if (!instruction && now->step == now->recording->steps)
        instruction = map_instruction_at(map, state_before(now).pc);
    struct frame caller;
    if (!has_line(instruction) && frame_innermost(&caller, now) && frame_outer(&caller))
        instruction = map_instruction_at(map, caller.activation.state.pc);
    return has_line(instruction) ? instruction : NULL;
}

const struct map_instruction *function_end(const struct map *map, const struct map_instruction *at)
{
    const struct map_instruction *last = map->instructions + map_count(map, MAP_INSTRUCTIONS) - 1;
    while (at < last && at[1].function == at->function)
        at++;
    return at;
}

static void list_function(struct listing *listing, const struct map_instruction *at)
{
    const struct map *map = listing->map;
    listing->start = map->base + map->functions[at->function].place;
    listing->rows = map_instruction_at(map, listing->start);
    if (!listing->rows || listing->rows > at)
        listing->rows = map->instructions;
    listing->marked = (int)(at - listing->rows);
    listing->count = (int)(function_end(map, at) - listing->rows) + 1;
}

static void list_trampoline(struct listing *listing, const struct moment *now,
                            const struct trampoline *trampoline)
{
    listing->start = trampoline->address;
    listing->count = 0;
    for (unsigned offset = 0, length = 1; length && offset < trampoline->size; offset += length) {
        TEXT(unused, 1);
        length = add_instruction_text(unused, now, listing->start + offset, false);
        if (listing->start + offset == listing->pc)
            listing->marked = listing->count;
        listing->offsets[listing->count++] = (uint8_t)offset;
    }
}

void listing_at(struct listing *listing, const struct moment *now)
{
    const struct map *map = &now->recording->map;
    word_t pc = shown_pc(now);
    *listing = (struct listing){.map = map, .pc = pc, .start = pc, .count = 1};
    const struct map_instruction *at = map_instruction_at(map, pc);
    struct trampoline trampoline;
    if (at && map->base + at->place == pc)
        list_function(listing, at);
    else if (trampoline_around(&trampoline, now, pc))
        list_trampoline(listing, now, &trampoline);
}

bool listing_row(const struct listing *listing, int row, word_t *address)
{
    const struct map_instruction *rows = listing->rows;
    *address = rows ? listing->map->base + rows[row].place : listing->start + listing->offsets[row];
    return !rows || rows[row].function == rows[listing->marked].function;
}

void listing_title(struct text *text, const struct listing *listing, const struct moment *now)
{
    const struct map_instruction *at = map_instruction_at(listing->map, listing->pc);
    if (at)
        add_map_string(text, listing->map, listing->map->functions[at->function].name);
    else if (!add_code_name(text, now->recording, listing->pc, false))
        text_printf(text, "at %" PRIxWORD, listing->pc);
}
