/* Writing what the page's script reads, which is JSON. `name` is NULL for an item of a list and for
 * the outermost value. */
#pragma once

#include "lib/base/text.h"

extern struct text *answer; /* where it goes */

/* `bracket` is '{' or '[', and then '}' or ']'. */
void put_open(const char *name, char bracket);
void put_close(char bracket);

void put_number(const char *name, int64_t number);
void put_flag(const char *name, bool is_set);
void put_string(const char *name, const char *string);

/* Puts what was added to `words`, and leaves that empty for the next field. */
extern struct text *const words;
void put_words(const char *name);
