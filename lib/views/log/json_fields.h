/* Writing JSON to the log. Each field function adds `,"name":value`, so an object begins with a
 * field of its own. */
#pragma once

#include "lib/explain/frame.h"

/* NULL gives null. */
void json_string(const char *name, const char *value);
void json_address(const char *name, word_t value);

/* `line` and `file`; null where the instruction, which may be NULL, has none. */
void json_position(const struct map *map, const struct map_instruction *instruction);

/* `cfa`, `slots`, `held` and `inlined`. */
void json_frame(const struct frame *frame);

/* `calls` and `depth`. */
void json_calls(const struct moment *moment);
