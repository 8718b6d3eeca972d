/* One program to play: first what it is made from, then, once built, what the kernel needs. */
#pragma once

#include "tools/program/course.h"
#include "tools/program/elf_file.h"
#include "tools/request/request.h"

struct program {
    char *name;       /* "whacky", "mine.c": never a folder, so a log is the same anywhere */
    GPtrArray *files; /* sources and objects, or one ready ELF */
    GPtrArray *flags; /* see flags.h; NULL for a ready ELF */
    int bits;
    bool is_lab;
    char *question, *advice; /* a lab's; else NULL */
    GBytes *arguments;       /* argv, each ended by a NUL */
    GBytes *input;           /* or NULL */
    const char *at;          /* or NULL */

    struct elf_file *elf; /* set by programs_build */
    GBytes *map;          /* set by programs_build */
};

/* An empty list that owns its `struct program`s. */
GPtrArray *programs_new(void);

/* Adds the programs that `names` stand for: labs, or else files that form one program. `names`
 * ends with NULL. Every file is checked, but nothing is compiled yet. */
bool programs_add(GPtrArray *programs, char *const *names, const struct request *request,
                  GError **error);

/* Adds every lab that is meant for the word size. */
bool programs_add_course(GPtrArray *programs, int bits, const struct request *request,
                         GError **error);
