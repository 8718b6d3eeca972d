/* Sending a picture's lines, and remembering by a hash which parts the host has. */
#include "kernel/views/picture_parts.h"

#include "kernel/drivers/host.h"
#include "lib/base/bytes.h"

#define KNOWN_BITS  14
#define GOLDEN_HASH 0x9e3779b97f4a7c15ull /* 2^64 divided by the golden ratio */

/* A newcomer pushes out whatever had its place, which is then simply sent again. */
static struct known {
    uint64_t hash;
    uint32_t id;
} known[1u << KNOWN_BITS];
static uint32_t latest_id;

static char stream_buffer[32 * 1024], part_buffer[64 * 1024];
static struct text stream = {stream_buffer, 0, sizeof stream_buffer, host_send_recording};
static struct text part = {part_buffer, 0, sizeof part_buffer, NULL};

void document_begin(void)
{
    memset(known, 0, sizeof known);
    latest_id = NO_PART;
}

void document_end(void)
{
    text_add_char(&stream, '\n');
    text_flush(&stream);
}

struct text *line_begin(const char *type)
{
    text_printf(&stream, "{\"type\":\"%s\"", type);
    return &stream;
}

void line_end(void)
{
    text_add(&stream, "}\n");
}

static uint64_t mix(uint64_t hash, uint32_t word)
{
    hash = (hash ^ word) * GOLDEN_HASH;
    return hash ^ hash >> 32;
}

static uint64_t hash_text(const struct text *text)
{
    uint64_t hash = text->length;
    size_t at = 0;
    for (; at + sizeof(uint32_t) <= text->length; at += sizeof(uint32_t))
        hash = mix(hash, *(const loose_u32 *)(text->string + at));
    for (; at < text->length; at++)
        hash = mix(hash, (uint8_t)text->string[at]);
    return hash;
}

/* Finds the hash's id, or gives it a new one and returns true. */
static bool meet(uint64_t hash, uint32_t *id)
{
    struct known *entry = &known[hash >> (64 - KNOWN_BITS)];
    bool is_new = entry->id == NO_PART || entry->hash != hash;
    if (is_new)
        *entry = (struct known){hash, ++latest_id};
    *id = entry->id;
    return is_new;
}

struct text *part_begin(const char *type)
{
    text_truncate(&part, 0);
    text_add(&part, "{\"type\":\"");
    text_add(&part, type);
    text_add_char(&part, '"');
    return &part;
}

uint32_t part_end(void)
{
    uint32_t id;
    if (meet(hash_text(&part), &id)) {
        text_add_bytes(&stream, part.string, part.length);
        field_number(&stream, "id", id);
        line_end();
    }
    return id;
}

bool document_lacks(const void *key)
{
    uint32_t id;
    return meet(mix(0, (uint32_t)(uintptr_t)key), &id);
}

static void add_name(struct text *object, const char *name)
{
    text_add(object, ",\"");
    text_add(object, name);
    text_add(object, "\":");
}

void field_number(struct text *object, const char *name, uint32_t number)
{
    add_name(object, name);
    text_printf(object, "%u", number);
}

void field_address(struct text *object, const char *name, uintptr_t address)
{
    add_name(object, name);
    text_printf(object, "\"0x%zx\"", address);
}

void field_flag(struct text *object, const char *name, bool is_set)
{
    if (!is_set)
        return;
    add_name(object, name);
    text_add(object, "true");
}

void field_string(struct text *object, const char *name, const char *string)
{
    add_name(object, name);
    text_add_json(object, string, strlen(string));
}

void field_bytes(struct text *object, const char *name, const uint8_t *bytes, size_t size)
{
    add_name(object, name);
    text_add_char(object, '"');
    text_add_hex(object, bytes, size);
    text_add_char(object, '"');
}

void field_parts(struct text *object, const char *name, const uint32_t *ids, uint32_t count)
{
    add_name(object, name);
    text_add_char(object, '[');
    for (uint32_t i = 0; i < count; i++)
        text_printf(object, i ? ",%u" : "%u", ids[i]);
    text_add_char(object, ']');
}

void field_words(struct text *object, const char *name, struct text *words)
{
    add_name(object, name);
    text_add_json(object, words->string, words->length);
    text_truncate(words, 0);
}
