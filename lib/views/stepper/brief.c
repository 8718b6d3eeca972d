#include "lib/views/stepper/brief.h"

#include "lib/explain/names.h"
#include "lib/explain/reading.h"
#include "lib/explain/trampoline.h"
#include "lib/explain/value.h"
#include "lib/views/screen/grid.h"

enum wording { WORDING_FULL, WORDING_SHORT, WORDING_SHORTEST };

static const char ARROW[] = " → ", RODATA[] = ".rodata ";

void drop_pointer_value(struct text *text)
{
    TEXT(words, 400);
    add_with_arrows(words, text->string);
    text_truncate(text, 0);
    const char *number = words->string;
    while (*number && *number != '"' && strncmp(number, " 0x", 3) != 0)
        number++;
    const char *rest = number + (*number == ' ');
    while (*rest && *rest != ' ')
        rest++;
    if (*number != ' ' || strncmp(rest, ARROW, strlen(ARROW)) != 0) {
        text_add(text, words->string);
        return;
    }
    /* A string says more than the name of the section that it is in. */
    rest += strlen(ARROW);
    if (strncmp(rest, RODATA, strlen(RODATA)) == 0 && rest[strlen(RODATA)] == '"')
        rest += strlen(RODATA);
    int kept = (int)(number - words->string);
    text_printf(text, "%.*s%s%s", kept >= 2 && number[-1] == '=' ? kept - 2 : kept, words->string,
                ARROW, rest);
}

static void add_label(struct text *text, const struct frame *frame, const struct slot *slot,
                      bool is_shortest)
{
    if (slot->kind == SLOT_RETURN_ADDRESS)
        text_add(text, is_shortest ? "ret" : "return →");
    else if (is_shortest && slot->kind == SLOT_OUTGOING)
        text_add(text, "out");
    else if (is_shortest && slot->kind == SLOT_TEMPORARY && slot->detail == DETAIL_NONE)
        text_add(text, "temp");
    else
        slot_label(text, frame, slot);
}

/* The contents stand beside it, so a number can go where a name says more. */
static void add_brief_value(struct text *text, const struct frame *frame, const struct slot *slot)
{
    const struct moment *now = frame->moment;
    word_t word = moment_word(now, slot->address);
    struct frame owner;
    struct trampoline trampoline;
    if (slot->kind == SLOT_RETURN_ADDRESS || slot->detail == DETAIL_RETURN_COPY) {
        text_add(text, " ");
        if (!add_code_name(text, now->recording, word, true))
            text_add(text, "nowhere");
    } else if (slot->detail == DETAIL_OVERRUN) {
        text_add(text, " ");
        add_value_at(text, now, MAP_NONE, slot->address, slot->size);
    } else if (slot->kind == SLOT_PADDING) {
        text_printf(text, ", %u byte%s", slot->size, slot->size == 1 ? "" : "s");
    } else if (slot->detail == DETAIL_OUT_OF_SCOPE) {
        text_add(text, ", out of scope");
    } else if (slot->variable && slot->written == WRITTEN_NO) {
        text_add(text, ", not written");
    } else if (slot->kind == SLOT_SAVED_REGISTER) {
        if (slot->reg == REG_BP && frame_containing(&owner, now, word)) {
            text_add(text, " → ");
            add_call_name(text, now->recording, owner.activation.call);
        }
    } else if (slot->kind == SLOT_TRAMPOLINE && trampoline_at(&trampoline, now, slot->address)) {
        text_add(text, " → ");
        add_code_name(text, now->recording, trampoline.code, false);
    } else if (slot->kind != SLOT_CANARY) {
        text_add(text, " = ");
        slot_value(text, frame, slot);
        drop_pointer_value(text);
    }
}

static bool is_in_shadow_space(const struct frame *frame, const struct slot *slot)
{
    const struct call *call = frame->activation.call;
    return call_flags(frame->moment->recording, call) & FUNCTION_MS_ABI &&
           slot->address - call->cfa < 4 * WORD;
}

/* "xp → zip1 in .data" ends at zip1. A string keeps all its words. */
static void drop_owner(struct text *text)
{
    for (size_t i = 0; i < text->length && text->string[i] != '"'; i++)
        if (strncmp(text->string + i, " in ", 4) == 0)
            text_truncate(text, i);
}

/* The shortest is for a row that the stack pointer's arrow has narrowed. */
void add_fitted_meaning(struct text *text, const struct frame *frame, const struct slot *slot,
                        int width)
{
    for (enum wording wording = WORDING_FULL; wording <= WORDING_SHORTEST; wording++) {
        bool is_shortest = wording == WORDING_SHORTEST;
        text_truncate(text, 0);
        if (slot->kind == SLOT_ARGUMENT && slot->variable && !is_shortest)
            text_add(text, wording == WORDING_SHORT && is_in_shadow_space(frame, slot) ? "shadow "
                                                                                       : "arg ");
        if (wording == WORDING_FULL) {
            TEXT(meaning, 400);
            slot_meaning(meaning, frame, slot);
            add_with_arrows(text, meaning->string);
        } else {
            add_label(text, frame, slot, is_shortest);
            if (!is_shortest || slot->kind != SLOT_SAVED_REGISTER)
                add_brief_value(text, frame, slot);
        }
        if (string_width(text->string) <= width)
            return;
    }
    drop_owner(text);
}
