#include "lib/record/written.h"

void written_note(struct recording *recording, word_t address, word_t size, enum written verdict,
                  uint32_t stamp)
{
    uint8_t verdicts[STORE_LIMIT];
    memset(verdicts, verdict, sizeof verdicts);
    for (word_t count; size; size -= count, address += count) {
        count = MIN(size, STORE_LIMIT - address % STORE_LIMIT);
        if (history_map(&recording->notes, align_down(address, PAGE_SIZE)))
            history_write(&recording->notes, address, verdicts, (unsigned)count, stamp);
    }
}

/* Past the steps that were checked, any library may have written anything. */
static bool is_unknown(const struct recording *recording, uint32_t state)
{
    return !recording->notes.buckets || state > recording->checked;
}

enum written written_any(const struct recording *recording, uint32_t state, uint32_t birth,
                         word_t address, word_t size)
{
    if (history_stamp(&recording->history, state, address, size) > birth)
        return WRITTEN_YES;
    if (is_unknown(recording, state))
        return WRITTEN_MAYBE;
    uint32_t stamp = history_stamp(&recording->notes, state, address, size);
    uint8_t verdict = WRITTEN_MAYBE;
    if (stamp > birth && history_stamp(&recording->notes, state, address, 1) == stamp)
        history_read(&recording->notes, state, address, &verdict, 1);
    return stamp > birth ? verdict : WRITTEN_NO;
}

void written_find_unset(const struct recording *recording, uint32_t state, uint32_t birth,
                        word_t address, size_t size, bool *is_unset)
{
    memset(is_unset, false, size);
    if (birth == NO_STEP &&
        (is_unknown(recording, state) || !history_stamp(&recording->notes, state, address, size)))
        return;
    for (size_t done = 0; done < size && !is_unknown(recording, state); done += LINE_SIZE) {
        size_t count = MIN(size - done, LINE_SIZE);
        uint32_t writes[LINE_SIZE], notes[LINE_SIZE];
        uint8_t verdicts[LINE_SIZE];
        history_stamps(&recording->history, state, address + done, count, writes);
        history_stamps(&recording->notes, state, address + done, count, notes);
        history_read(&recording->notes, state, address + done, verdicts, count);
        for (size_t i = 0; i < count; i++) {
            bool is_old = birth != NO_STEP && MAX(writes[i], notes[i]) <= birth;
            is_unset[done + i] =
                is_old || (notes[i] && notes[i] >= writes[i] && verdicts[i] == WRITTEN_NO);
        }
    }
}
