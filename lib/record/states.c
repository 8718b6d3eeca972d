#include "lib/record/states.h"

/* Room for the changes from one key to the next, were every field to change at every step. */
#define WORST_RUN  ((STATE_KEY_INTERVAL + 1) * FIELD_COUNT * (1 + WORD))
#define CHUNK_SIZE (256u << 10)

struct key_state {
    struct state state;
    const uint8_t *changes; /* those of the states after it */
};

static bool make_room(struct states *states)
{
    if (states->next && (size_t)(states->end - states->next) >= WORST_RUN)
        return true;
    uint8_t *chunk = arena_take(states->arena, CHUNK_SIZE);
    if (!chunk)
        return false;
    states->next = chunk;
    states->end = chunk + CHUNK_SIZE;
    return true;
}

bool states_init(struct states *states, struct arena *arena)
{
    *states = (struct states){.arena = arena, .latest.call = NO_CALL};
    return make_room(states);
}

SELDOM bool states_add_key(struct states *states)
{
    if (!make_room(states))
        return false;
    struct key_state *key = LIST_ADD(&states->keys, struct key_state, states->arena);
    if (key)
        *key = (struct key_state){states->latest, states->next};
    return key;
}

static void load_key(struct state_reader *reader, uint32_t index)
{
    const struct key_state *key =
        LIST_AT(&reader->states->keys, struct key_state, index / STATE_KEY_INTERVAL);
    reader->state = key->state;
    reader->next = key->changes;
}

static void apply_changes(struct state_reader *reader, uint32_t state_count)
{
    const uint8_t *next = reader->next;
    while (state_count) {
        unsigned field = *next & ~STATE_WIDE;
        if (*next & STATE_WIDE) {
            reader->state.fields[field] = *(const loose_word *)(next + 1);
            next += 1 + WORD;
        } else {
            reader->state.fields[field] += (word_t)(int16_t)(*(const loose_u16 *)(next + 1));
            next += 3;
        }
        state_count -= field == FIELD_PC;
    }
    reader->next = next;
}

void states_seek(struct state_reader *reader, const struct states *states, uint32_t index)
{
    reader->states = states;
    reader->index = index;
    load_key(reader, index);
    apply_changes(reader, index % STATE_KEY_INTERVAL);
}

bool states_next(struct state_reader *reader)
{
    if (reader->index + 1 >= reader->states->count)
        return false;
    if (++reader->index % STATE_KEY_INTERVAL == 0)
        load_key(reader, reader->index);
    else
        apply_changes(reader, 1);
    return true;
}

struct state states_get(const struct states *states, uint32_t index)
{
    struct state_reader reader;
    states_seek(&reader, states, index);
    return reader.state;
}
