#include "lib/views/log/json_fields.h"

#include "lib/explain/held.h"
#include "lib/explain/names.h"
#include "lib/explain/slot.h"
#include "lib/views/log/out.h"

#define BYTES_LIMIT 256u
#define CALLS_LIMIT 64u

static void add_string(const char *value)
{
    text_add_json(log_out, value, strlen(value));
}

void json_string(const char *name, const char *value)
{
    print(",\"%s\":", name);
    if (value)
        add_string(value);
    else
        print("null");
}

void json_address(const char *name, word_t value)
{
    print(",\"%s\":\"0x%" PRIxWORD "\"", name, value);
}

void json_position(const struct map *map, const struct map_instruction *instruction)
{
    if (!instruction || !instruction->line || instruction->file == MAP_NONE) {
        print(",\"line\":null,\"file\":null");
        return;
    }
    print(",\"line\":%u", instruction->line);
    json_string("file", map_string(map, map->files[instruction->file].name));
}

static void add_slot(const struct frame *frame, const struct slot *slot)
{
    static const char *const written[] = {
        [WRITTEN_NO] = "false", [WRITTEN_YES] = "true", [WRITTEN_MAYBE] = "null"};
    uint8_t bytes[BYTES_LIMIT];
    size_t count = MIN(slot->size, sizeof bytes);
    history_read(&frame->moment->recording->history, frame->moment->step, slot->address, bytes,
                 count);
    print("{\"address\":\"0x%" PRIxWORD
          "\",\"size\":%u,\"kind\":\"%s\",\"written\":%s,\"bytes\":\"",
          slot->address, slot->size, slot_kind_name(slot->kind), written[slot->written]);
    text_add_hex(log_out, bytes, count);
    print("\"");
    if (slot_name(frame, slot))
        json_string("name", slot_name(frame, slot));
    TEXT(value, 800);
    if (slot->written != WRITTEN_NO && slot->detail != DETAIL_OUT_OF_SCOPE)
        slot_value(value, frame, slot);
    if (value->length)
        json_string("value", value->string);
    if (slot->stamp)
        print(",\"writer\":%u", slot->stamp - 1);
    print("}");
}

static void add_held(const struct frame *frame, const struct held *held)
{
    static const char *const kinds[] = {[HELD_ARGUMENT] = "argument",
                                        [HELD_VARIABLE] = "variable",
                                        [HELD_STATIC_CHAIN] = "static-chain"};
    TEXT(text, 800);
    print("{\"kind\":\"%s\"", kinds[held->kind]);
    if (held->variable)
        json_string("name", map_string(&frame->moment->recording->map, held->variable->name));
    held_place(text, held);
    json_string("in", text->string);
    text_truncate(text, 0);
    held_value(text, frame, held);
    json_string("value", text->string);
    print("}");
}

void json_frame(const struct frame *frame)
{
    static struct slots slots;
    static struct held held[HELD_LIMIT];
    json_address("cfa", frame->activation.call->cfa);
    print(",\"slots\":[");
    frame_slots(frame, &slots);
    for (uint32_t i = 0; i < slots.count; i++) {
        text_add(log_out, i ? "," : "");
        add_slot(frame, &slots.list[i]);
    }
    print("],\"held\":[");
    for (unsigned i = 0, count = frame_held(frame, held); i < count; i++) {
        text_add(log_out, i ? "," : "");
        add_held(frame, &held[i]);
    }
    print("],\"inlined\":[");
    uint32_t names[CALLS_LIMIT];
    for (unsigned i = 0, count = inlined_calls(&frame->activation, names, CALLS_LIMIT); i < count;
         i++) {
        text_add(log_out, i ? "," : "");
        add_string(map_string(&frame->moment->recording->map, names[i]));
    }
    print("]");
}

void json_calls(const struct moment *moment)
{
    const struct recording *recording = moment->recording;
    uint32_t index = (uint32_t)moment->state.call;
    print(",\"depth\":%u,\"calls\":[",
          index == NO_CALL ? 0 : recording_call(recording, index)->depth);
    for (unsigned i = 0; index != NO_CALL && i < CALLS_LIMIT; i++) {
        const struct call *call = recording_call(recording, index);
        text_add(log_out, i ? "," : "");
        add_string(call_name(recording, call));
        index = call->parent;
    }
    print("]");
}
