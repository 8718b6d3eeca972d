/* The fields of a JSON object. Each function for one adds `,"name":value` to the log, so an object
 * begins with a field of its own. */
#pragma once

#include "lib/format/map.h"

/* A string by itself, as in an array. */
void json_quote(const char *value);

/* NULL gives null. */
void json_string(const char *name, const char *value);

void json_address(const char *name, word_t value);

/* `line` and `file`; null where the instruction, which may be NULL, has none. */
void json_position(const struct map *map, const struct map_instruction *instruction);
