/* Laying text out on the log's 80 columns. */
#pragma once

#include "lib/base/machine.h"
#include "lib/views/log/out.h"

#define PAGE_WIDTH 80u

/* Hex digits in a program's address, and in a word. */
#define ADDRESS_DIGITS (WORD == 4 ? 8 : 12)
#define WORD_DIGITS    (2 * (int)WORD)

/* Prints `head`, then `body` broken at spaces, its later lines indented by `indent`. `mark` goes at
 * the right edge of the first line, and may be empty. */
void print_marked(const char *head, const char *body, unsigned indent, const char *mark);

/* The same without a mark, the later lines starting under the body's first letter. */
void print_wrapped(const char *head, const char *body);
