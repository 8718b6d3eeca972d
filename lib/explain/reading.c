#include "lib/explain/reading.h"

#include "lib/explain/held.h"
#include "lib/explain/value.h"

enum { FLOAT_BYTES = 16 };

static const char PLAIN_ARROW[] = " -> ";

void add_with_arrows(struct text *text, const char *words)
{
    while (*words && *words != '"') {
        if (*words == ' ' && strncmp(words, PLAIN_ARROW, strlen(PLAIN_ARROW)) == 0) {
            text_add(text, " → ");
            words += strlen(PLAIN_ARROW);
        } else {
            text_add_char(text, *words++);
        }
    }
    text_add(text, words);
}

/* Nothing says whether an SSE register holds a float or a double, so both readings are given. */
bool add_float_reading(struct text *text, const struct moment *moment, unsigned reg)
{
    static const uint8_t zeros[FLOAT_BYTES];
    uint8_t bytes[FLOAT_BYTES] = {0};
    if (!register_bytes(moment->recording, moment->step, &moment->state, reg, bytes))
        return false;
    if (reg == REG_ST0) {
        add_float(text, bytes, WORD == 4 ? 12 : 16);
        return true;
    }
    if (memcmp(bytes, zeros, sizeof bytes) == 0)
        return false;
    text_add(text, "as a double ");
    add_float(text, bytes, sizeof(uint64_t));
    text_add(text, ", as a float ");
    add_float(text, bytes, sizeof(uint32_t));
    return true;
}

bool float_has_changed(const struct moment *now, const struct moment *before, unsigned reg)
{
    uint8_t new[FLOAT_BYTES] = {0}, old[FLOAT_BYTES] = {0};
    bool is_full = register_bytes(now->recording, now->step, &now->state, reg, new);
    bool was_full = register_bytes(now->recording, before->step, &before->state, reg, old);
    return is_full != was_full || memcmp(new, old, sizeof new) != 0;
}
