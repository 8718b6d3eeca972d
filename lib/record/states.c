#include "lib/record/states.h"

struct call_switch {
    uint32_t state, call;
};

struct key {
    uint32_t next; /* as an offset into the tape */
    uint32_t switches;
    struct state state;
};

struct state_reader states_begin(const struct states *states)
{
    return (struct state_reader){states, states->tape.data, NO_STEP, 0, {.call = NO_CALL}};
}

/* Applies events up to the next stop, and returns the event after it. */
static inline __attribute__((always_inline)) const uint8_t *
decode_stop(const uint8_t *event, struct state *state, struct passage *passage)
{
    for (;;) {
        unsigned tag = *event;
        if (is_advance(tag)) {
            state->pc += (word_t)tag - TAG_ADVANCE;
            return event + 1;
        }
        if (tag < TAG_FAR) {
            state->fields[tag] += (word_t)(int16_t)(*(const loose_u16 *)(event + 1));
        } else if (tag <= TAG_STORE) {
            state->fields[tag - TAG_FAR] = event_word(event);
        } else if (is_store(tag)) {
            passage->has_stores = true;
        } else if (tag == TAG_LIBRARY) {
            passage->ran_library = true;
        } else if (tag >= TAG_INTERRUPT && tag <= TAG_VECTOR) {
            passage->diversions |= DIVERSION(tag);
        } else {
            passage->has_left |= tag == TAG_LEAVE || tag == TAG_ASTRAY;
            passage->is_astray |= tag == TAG_ASTRAY;
            passage->is_unseen |= tag == TAG_UNSEEN;
            passage->is_unfinished |= tag == TAG_END;
            passage->has_pages |= tag >= TAG_UNMAP;
        }
        event = event_after(event);
        if (completes_stop(tag))
            return event;
    }
}

void states_decode(struct state_reader *reader, struct passage *passage)
{
    passage->has_left = passage->is_astray = passage->ran_library = passage->is_unseen = false;
    passage->is_unfinished = passage->has_stores = passage->has_pages = false;
    passage->diversions = 0;
    reader->next = decode_stop(reader->next, &reader->state, passage);
    if (passage->has_left) {
        passage->left = reader->state;
        reader->next = decode_stop(reader->next, &reader->state, passage);
    }
    reader->index++;
    if (passage->ran_library)
        reader->state.library = reader->index;

    const struct list *switches = &reader->states->switches;
    if (reader->switches == switches->count)
        return;
    const struct call_switch *next = LIST_AT(switches, struct call_switch, reader->switches);
    if (next->state == reader->index) {
        reader->state.call = next->call;
        reader->switches++;
    }
}

bool states_add(struct states *states, struct state_reader *reader, uint32_t call,
                struct arena *arena)
{
    if (call != reader->state.call) {
        struct call_switch *added = LIST_ADD(&states->switches, struct call_switch, arena);
        if (!added)
            return false;
        *added = (struct call_switch){reader->index, call};
        reader->state.call = call;
        reader->switches++;
    }
    if (reader->index % STATE_KEY_INTERVAL == 0) {
        struct key *key = LIST_ADD(&states->keys, struct key, arena);
        if (!key)
            return false;
        *key = (struct key){(uint32_t)(reader->next - states->tape.data), reader->switches,
                            reader->state};
    }
    states->count++;
    return true;
}

void states_seek(struct state_reader *reader, const struct states *states, uint32_t index)
{
    struct passage passage;
    const struct key *key = LIST_AT(&states->keys, struct key, index / STATE_KEY_INTERVAL);
    *reader = (struct state_reader){states, states->tape.data + key->next,
                                    index - index % STATE_KEY_INTERVAL, key->switches, key->state};
    while (reader->index < index)
        states_decode(reader, &passage);
}

bool states_next(struct state_reader *reader)
{
    struct passage passage;
    if (reader->index + 1 >= reader->states->count)
        return false;
    states_decode(reader, &passage);
    return true;
}

struct state states_get(const struct states *states, uint32_t index)
{
    struct state_reader reader;
    states_seek(&reader, states, index);
    return reader.state;
}
