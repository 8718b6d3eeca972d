#include "lib/format/tape.h"

static bool is_known(unsigned tag)
{
    if (tag <= TAG_STORE)
        return tag % TAG_FAR < FIELD_COUNT;
    return tag <= TAG_CHANGES || is_advance(tag);
}

static bool has_sound_runs(const uint8_t *event)
{
    const uint8_t *end = event_after(event);
    FOR_EACH_RUN (run, event) {
        size_t room = (size_t)(end - (const uint8_t *)run);
        if (room < sizeof *run || run->size > room - sizeof *run ||
            run->offset + run->size > PAGE_SIZE || (run->offset | run->size) % WORD)
            return false;
    }
    return event_word(event) % PAGE_SIZE == 0;
}

bool tape_is_sound(struct bytes tape)
{
    const uint8_t *end = tape.data + tape.size;
    unsigned stops_due = 0; /* up to the next state */
    bool has_left = false;
    for (const uint8_t *event = tape.data; event < end; event = event_after(event)) {
        unsigned tag = *event;
        if (!is_known(tag) || (is_page(tag) && (size_t)(end - event) < sizeof(struct page_event)) ||
            event_after(event) > end || (is_page(tag) && !has_sound_runs(event)))
            return false;
        if (tag == TAG_LEAVE || tag == TAG_ASTRAY) {
            if (has_left)
                return false;
            has_left = true;
            stops_due = 2;
        }
        stops_due = MAX(stops_due, 1) - completes_stop(tag);
        has_left &= stops_due != 0;
    }
    return stops_due == 0;
}
