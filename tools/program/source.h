/* What the command does with a source file by itself, before any compiler sees it. */
#pragma once

#include "tools/base/error.h"

/* Whether the name ends in .c, .s or .S; or in .o. */
bool is_source(const char *path);
bool is_object(const char *path);

/* The text of a source file, without a byte order mark; NULL if it is empty or no text. */
char *source_read(const char *path, GError **error);

/* The text to assemble in place of the .s file at `path`, or NULL. */
char *source_for_assembler(const char *path, GError **error);

/* A copy of `text` with every match of `pattern` replaced. ^ matches at the start of each line. */
char *replace_all(const char *pattern, const char *text, const char *replacement);

/* Adds the options of every "framewalk:" comment to `flags` (see flags.h). */
bool source_flags(const char *path, const char *text, GPtrArray *flags, GError **error);

/* A paragraph of the opening comment, counted from 0, on one line. Empty if there is none. */
char *source_paragraph(const char *text, unsigned index);
