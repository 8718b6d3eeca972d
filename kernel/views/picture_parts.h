/* The lines of a picture's document.
 *
 * One step is much like the one before, so what may repeat is sent as a "part": an object with an
 * `id`, by which later lines refer to it. A part that was sent lately is not sent again. */
#pragma once

#include "lib/base/machine.h"
#include "lib/base/text.h"

#define NO_PART    0u
#define WORDS_SIZE 512 /* room for any one label or sentence */

void document_begin(void);
void document_end(void);

/* A line of any length that nothing refers to. No part may begin before it ends. */
struct text *line_begin(const char *type);
void line_end(void);

/* Parts do not nest: make those that a part refers to first. part_end returns the id. */
struct text *part_begin(const char *type);
uint32_t part_end(void);

/* Whether `key`, an address in the map, is new to this document. May err towards yes. */
bool document_lacks(const void *key);

/* Each adds one field to a line or a part. */
void field_number(struct text *object, const char *name, uint32_t number);
void field_address(struct text *object, const char *name, uintptr_t address);
void field_flag(struct text *object, const char *name, bool is_set); /* left out if false */
void field_string(struct text *object, const char *name, const char *string);
void field_bytes(struct text *object, const char *name, const uint8_t *bytes, size_t size);
void field_parts(struct text *object, const char *name, const uint32_t *ids, uint32_t count);

/* Takes what `words` holds, and leaves it empty for the next field. */
void field_words(struct text *object, const char *name, struct text *words);
