#include "lib/record/excerpt.h"

#define POINTER_REACH 64u /* a view may quote the text behind a pointer */

static void reach(struct recording *recording, word_t address, word_t size)
{
    for (word_t at = align_down(address, PAGE_SIZE), count = (address - at + size) / PAGE_SIZE + 1;
         count--; at += PAGE_SIZE) {
        struct history_page *page = history_find(&recording->history, at);
        if (page)
            page->is_reached = true;
    }
}

static void reach_from(struct recording *recording, const uint8_t *bytes, unsigned size)
{
    for (unsigned at = 0; at + WORD <= size; at += WORD)
        reach(recording, *(const loose_word *)(bytes + at), POINTER_REACH);
}

static bool is_reached(const struct recording *recording, word_t address)
{
    const struct history_page *page = history_find(&recording->history, address);
    return page && page->is_reached;
}

static bool holds_variables(const struct recording *recording, word_t page)
{
    const struct map *map = &recording->map;
    for (uint32_t i = 0; i < map_count(map, MAP_GLOBALS); i++)
        if (map->base + map->globals[i].place < page + PAGE_SIZE &&
            map->base + map->globals[i].place + map->globals[i].size > page)
            return true;
    return is_on_stack(page) || page == FLOATS_ADDRESS;
}

/* Returns where the tape ends after those steps. */
static const uint8_t *find_reach(struct recording *recording, uint32_t steps)
{
    reach(recording, recording->code.low, recording->code.size + POINTER_REACH);
    struct state_reader reader = states_begin(&recording->states);
    do {
        const uint8_t *event = reader.next;
        struct state before = reader.state;
        struct passage passage;
        states_decode(&reader, &passage);
        for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
            if (reader.state.general[reg] != before.general[reg])
                reach(recording, reader.state.general[reg], POINTER_REACH);
        for (; event < reader.next; event = event_after(event)) {
            if (is_store(*event))
                reach_from(recording, event + 1, *event - TAG_STORE);
            if (!is_page(*event) || !holds_variables(recording, event_word(event)))
                continue;
            reach(recording, event_word(event), 0);
            FOR_EACH_RUN (run, event)
                reach_from(recording, run->bytes, run->size);
        }
    } while (reader.index < steps);
    return reader.next;
}

/* A static program has the C library's code among its own pages. */
static void blank_library_code(const struct map *map, uint8_t *event)
{
    FOR_EACH_RUN (run, event) {
        for (unsigned at = 0; at < run->size; at++) {
            word_t address = event_word(event) + run->offset + at;
            if (map_symbol_at(map, address) && !map_global_at(map, address))
                ((struct word_run *)run)->bytes[at] = 0;
        }
    }
}

static void cut_output(const struct output *whole, uint32_t steps, struct parcel *parcel)
{
    struct output output = *whole;
    while (output.piece_count && output.pieces[output.piece_count - 1].stamp > steps)
        output.size = output.pieces[--output.piece_count].start;
    while (output.refusal_count && output.refusals[output.refusal_count - 1].stamp > steps)
        output.refusal_count--;
    output_pack(&output, parcel);
    parcel->parts[PART_REFUSALS].data = (const uint8_t *)whole->refusals;
}

bool recording_excerpt(struct recording *recording, uint32_t steps,
                       void (*write)(const char *bytes, size_t size))
{
    const uint8_t *event = recording->states.tape.data;
    const uint8_t *end = find_reach(recording, MIN(steps, recording->steps));
    uint8_t *tape = arena_take(&recording->arena, (size_t)(end - event)), *next = tape;
    if (!tape)
        return false;
    for (size_t size; event < end; event += size) {
        size = (size_t)(event_after(event) - event);
        if (is_page(*event) && !is_reached(recording, event_word(event)))
            continue;
        memcpy(next, event, size);
        if (*event == TAG_NEW_PAGE)
            blank_library_code(&recording->map, next);
        next += size;
    }

    struct parcel parcel = recording->parcel;
    parcel.parts[PART_TAPE] = (struct bytes){tape, (size_t)(next - tape)};
    parcel.facts.cut = steps < recording->steps ? CUT_BY_EXCERPT : recording->cut;
    if (steps < recording->steps)
        cut_output(&recording->output, steps, &parcel);
    parcel_write(&parcel, write);
    return true;
}
