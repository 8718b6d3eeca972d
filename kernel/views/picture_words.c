/* Arranges lib/explain/'s words for a slot as a picture shows them. */
#include "kernel/views/picture_words.h"

#include "kernel/views/picture_parts.h"
#include "lib/explain/names.h"
#include "lib/explain/reading.h"
#include "lib/explain/value.h"

#define QUOTED_BYTES 16u

bool shows_address(const struct text *value)
{
    for (const char *at = value->string; *at; at++)
        if (at[0] == '0' && at[1] == 'x')
            return true;
    return false;
}

void field_value(struct text *part, struct text *words)
{
    TEXT(value, WORDS_SIZE);
    add_with_arrows(value, words->string);
    text_truncate(words, 0);
    field_words(part, "value", value);
}

static bool is_overrun(const struct recording *recording, const struct slot *slot)
{
    for (uint32_t i = 0; i < recording->findings.count; i++) {
        const struct finding *finding = &recording->findings.list[i];
        if (is_overwrite(finding->kind) && finding->step + 1 == slot->stamp)
            return true;
    }
    return false;
}

/* What ran over a slot is often text, which its value as a number hides. */
static void add_as_text(struct text *words, const struct moment *moment, const struct slot *slot)
{
    char bytes[QUOTED_BYTES];
    if (slot->size > sizeof bytes || words->string[0] == '"')
        return;
    history_read(&moment->recording->history, moment->step, slot->address, bytes, slot->size);
    for (uint32_t i = 0; i < slot->size; i++)
        if (bytes[i] < ' ' || bytes[i] > '~')
            return;
    text_printf(words, words->length ? " (\"%.*s\")" : "\"%.*s\"", (int)slot->size, bytes);
}

static void add_note(struct text *words, const struct frame *frame, const struct slot *slot)
{
    if (slot_is_damaged(frame, slot))
        text_add(words, "overwritten");
    else if (slot->kind == SLOT_PADDING)
        return;
    else if (slot->detail == DETAIL_OUT_OF_SCOPE)
        text_add(words, "out of scope");
    else if (slot->detail == DETAIL_RETURN_COPY)
        text_add(words, "after realigning");
    else if (slot->written == WRITTEN_NO)
        text_add(words, "not yet written");
    else if (slot->kind == SLOT_LOCAL && slot->variable &&
             slot->variable->flags & VARIABLE_PARAMETER)
        text_add(words, "a copy");
    else if (slot->size > WORD)
        text_printf(words, "%u bytes", slot->size);
}

static void add_label(struct text *words, const struct frame *frame, const struct slot *slot)
{
    const struct map *map = &frame->moment->recording->map;
    bool is_variable = slot_is_variable(slot);
    if (is_variable && slot->is_whole) {
        text_add(words, slot->kind == SLOT_ARGUMENT ? "arg " : "");
        add_declaration(words, map, slot->variable->type, slot->variable->name);
        return;
    }
    text_add(words, is_variable ? "part of " : "");
    slot_label(words, frame, slot);
}

/* The caller's band already gives the source line of a return address. */
static void add_contents(struct text *words, const struct frame *frame, const struct slot *slot)
{
    if (slot->kind != SLOT_RETURN_ADDRESS && slot->detail != DETAIL_RETURN_COPY) {
        slot_value(words, frame, slot);
        return;
    }
    uintptr_t address = moment_word(frame->moment, slot->address);
    TEXT(name, WORDS_SIZE);
    bool is_code = add_code_name(name, frame->moment->recording, address, true);
    text_printf(words, "0x%zx%s%s", address, is_code ? " -> " : "", name->string);
}

/* "outgoing x for baz: 14" says more than slot_label and slot_value do. */
static void split_meaning(struct text *label, struct text *value, const char *meaning)
{
    for (; *meaning && *meaning != ':'; meaning++)
        text_add_char(label, *meaning);
    text_add(value, *meaning ? meaning + strlen(": ") : "");
}

bool add_slot_words(struct text *part, const struct frame *frame, const struct slot *slot)
{
    TEXT(words, WORDS_SIZE);
    TEXT(label, WORDS_SIZE);
    TEXT(value, WORDS_SIZE);
    slot_meaning(words, frame, slot);
    if (slot->kind == SLOT_OUTGOING) {
        split_meaning(label, value, words->string);
    } else {
        add_label(label, frame, slot);
        add_contents(value, frame, slot);
    }
    if (is_overrun(frame->moment->recording, slot)) {
        add_as_text(value, frame->moment, slot);
        field_flag(part, "overrun", true);
    }
    bool has_address = slot->kind == SLOT_TRAMPOLINE || shows_address(value);
    field_words(part, "meaning", words);
    field_words(part, "label", label);
    field_value(part, value);
    add_note(words, frame, slot);
    field_words(part, "note", words);
    return has_address;
}
