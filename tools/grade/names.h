/* The names of files, as they come from Windows, a Mac or a course system. */
#pragma once

#include "tools/base/error.h"

/* What a folder holds, less hidden files and what tools leave, with "2" before "10". NULL if it
 * cannot be read. */
GPtrArray *names_in(const char *folder, GError **error);

/* Whether they are the same but for capitals, and for how accents are encoded. */
bool names_match(const char *one, const char *other);
bool name_fits(const char *pattern, const char *name); /* the same, with * and ? */

/* A copy that a compiler takes for what it is: SUM.C becomes SUM.c, and -sum.c becomes _-sum.c. */
char *name_for_compiler(const char *name);

/* How many bytes at their start are whole folders that all the paths have. */
size_t common_folders(const GPtrArray *paths);
