/* C values as text, in the manner of GDB: 5, 'a', "text", {x = 1, y = 2}, RED, 0x804c014 -> zip1.
 * A long value is cut short with "...". */
#pragma once

#include "lib/explain/frame.h"

/* `size` is the value's own, which for a VLA the type does not give. `type` may be MAP_NONE. */
void add_value_at(struct text *text, const struct moment *moment, uint32_t type, word_t address,
                  uint32_t size);
void add_value(struct text *text, const struct moment *moment, uint32_t type, const uint8_t *bytes,
               uint32_t size);

void add_global_value(struct text *text, const struct moment *moment,
                      const struct map_global *global);

/* A floating-point number of 4, 8 or 10 bytes. */
void add_float_at(struct text *text, const struct moment *moment, word_t address, uint32_t size);

/* A word of unknown type: a small number in decimal, an address with what it points to. */
void add_word(struct text *text, const struct moment *moment, word_t word);

/* "char buffer[8]"; the name alone for MAP_NONE. */
void add_declaration(struct text *text, const struct map *map, uint32_t type, uint32_t name);

/* The way from a value of `type` to its part at `offset`: "[3].x". Nothing at offset 0. */
void add_member_path(struct text *text, const struct map *map, uint32_t type, uint32_t offset);

/* The way to the `size` bytes at `offset`, "[0].x". Returns whether they are all of that part. */
bool add_part_path(struct text *text, const struct map *map, uint32_t type, uint32_t offset,
                   uint32_t size);

/* The rows of a VLA of several dimensions have no size in its type, so it is read as one long row.
 * Gives that row's type; any other type stays as it is. */
uint32_t innermost_row(const struct map *map, uint32_t type);

/* The type of the part that takes up exactly these bytes of a value of `type`; else MAP_NONE. */
uint32_t type_of_part(const struct map *map, uint32_t type, uint32_t offset, uint32_t size);

/* "int zip1 = 15213", with " (in counter)" for a static local. */
void add_global(struct text *text, const struct moment *moment, const struct map_global *global);

/* "zeros at the start, no room in the file" and the like. */
const char *section_summary(const struct map_section *section);

/* The shortest decimal that reads back as the same float (4 bytes), double (8) or x87 number. */
void add_float(struct text *text, const uint8_t *bytes, uint32_t size);
