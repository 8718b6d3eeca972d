#include "lib/views/stepper/labels.h"

static struct entry {
    uint32_t step, call;
    uint64_t used; /* the clock at its latest use; 0 if it is empty */
    struct slots slots;
} entries[8];

static uint64_t clock;

const struct slots *labels_of(const struct frame *frame)
{
    struct entry *oldest = entries;
    for (struct entry *entry = entries; entry < entries + COUNT_OF(entries); entry++) {
        if (entry->used && entry->step == frame->moment->step && entry->call == frame->index) {
            entry->used = ++clock;
            return &entry->slots;
        }
        oldest = entry->used < oldest->used ? entry : oldest;
    }
    oldest->step = frame->moment->step;
    oldest->call = frame->index;
    oldest->used = ++clock;
    frame_slots(frame, &oldest->slots);
    return &oldest->slots;
}

void labels_forget(void)
{
    for (unsigned i = 0; i < COUNT_OF(entries); i++)
        entries[i].used = 0;
}
