#include "kernel/views/picture_registers.h"

#include "kernel/views/picture_parts.h"
#include "kernel/views/picture_words.h"
#include "lib/explain/names.h"
#include "lib/explain/reading.h"
#include "lib/explain/value.h"

#define MENTION_SIZE 20u
#define READING_SIZE 128

/* A name on the stack can change while the pointer stays, as frames come and go. */
static void add_target(struct text *line, const struct moment *moment, unsigned reg,
                       const struct moment *before)
{
    static char sent[GENERAL_REGISTERS][READING_SIZE];
    uintptr_t word = moment->state.general[reg];
    if (before && word == before->state.general[reg] && !is_on_stack(word))
        return;
    TEXT(target, READING_SIZE);
    add_target_name(target, moment, word);
    if (before && strcmp(target->string, sent[reg]) == 0)
        return;
    memcpy(sent[reg], target->string, target->length + 1);
    field_words(line, register_name(reg), target);
}

static void add_number(struct text *line, const struct moment *moment, unsigned reg,
                       const struct moment *before)
{
    if (before && !float_has_changed(moment, before, reg))
        return;
    TEXT(reading, READING_SIZE);
    add_float_reading(reading, moment, reg);
    field_words(line, register_name(reg), reading);
}

void picture_registers(struct text *line, const struct moment *moment, const struct moment *before)
{
    const struct state *state = &moment->state;
    text_printf(line, ",\"registers\":{\"eflags\":%u", (unsigned)state->flags);
    for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
        if (!before || state->general[reg] != before->state.general[reg])
            field_address(line, register_name(reg), state->general[reg]);
    text_add(line, "},\"readings\":{\"eflags\":\"\""); /* a field for the others to follow */
    for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
        add_target(line, moment, reg, before);
    add_number(line, moment, REG_ST0, before);
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        add_number(line, moment, REG_XMM0 + i, before);
    text_add_char(line, '}');
}

/* "rdi: n = 4", for the margin of an outer frame. A long value is left out. */
static void add_mention(struct text *words, const struct frame *frame, const struct held *held)
{
    held_place(words, held);
    text_add(words, ": ");
    if (held->variable)
        add_map_string(words, &frame->moment->recording->map, held->variable->name);
    else
        text_add(words, "static chain");
    size_t length = words->length;
    text_add(words, " = ");
    held_value(words, frame, held);
    if (words->length > MENTION_SIZE)
        text_truncate(words, length);
}

/* Without debug information an argument has no type, and any whole word may be an address. */
static bool may_point(const struct map *map, const struct held *held)
{
    if (!held->variable)
        return true;
    const struct map_type *type = &map->types[held->variable->type];
    return is_pointer(map, held->variable->type) ||
           (type->kind == TYPE_OPAQUE && type->size == WORD);
}

static uint32_t held_part(const struct frame *frame, const struct held *held,
                          struct labelled *labels)
{
    const struct map *map = &frame->moment->recording->map;
    struct text *part = part_begin("held");
    TEXT(words, WORDS_SIZE);
    field_flag(part, "at_entry", held->kind != HELD_VARIABLE);
    held_place(words, held);
    field_words(part, "place", words);
    if (held->variable)
        add_declaration(words, map, held->variable->type, held->variable->name);
    else
        text_add(words, "static chain");
    field_words(part, "label", words);
    held_value(words, frame, held);
    field_value(part, words);
    if (!frame->is_innermost) {
        add_mention(words, frame, held);
        field_words(part, "mention", words);
    }
    const loose_word *contents = (const loose_word *)held->bytes;
    if (may_point(map, held))
        field_address(part, "target", contents[0]);
    for (unsigned i = 0; i < COUNT_OF(held->registers) && held->registers[i] != REG_NONE; i++) {
        labels->points_down |= is_on_stack(contents[i]) && contents[i] < frame->low;
        labels->has_register_pointer |= contents[i] >= PAGE_SIZE;
    }
    return part_end();
}

unsigned picture_held(uint32_t ids[HELD_LIMIT], const struct frame *frame, struct labelled *labels)
{
    static struct held held[HELD_LIMIT];
    unsigned count = frame_held(frame, held);
    for (unsigned i = 0; i < count; i++)
        ids[i] = held_part(frame, &held[i], labels);
    return count;
}
