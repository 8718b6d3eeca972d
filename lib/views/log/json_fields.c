#include "lib/views/log/json_fields.h"

#include "lib/views/log/parts.h"

void json_quote(const char *value)
{
    text_add_json(log_out, value, strlen(value));
}

void json_string(const char *name, const char *value)
{
    print(",\"%s\":", name);
    if (value)
        json_quote(value);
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
