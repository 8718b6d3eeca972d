/* One program to play: first what it is made from, then, once built, what the kernel needs. */
#pragma once

#include "tools/program/elf_file.h"

/* What the command line asks of every program. */
struct wishes {
    GPtrArray *flags;       /* compiler options: see flags.h */
    char *const *arguments; /* the words after --, ended by NULL */
    GBytes *input;          /* what --stdin names, or NULL */
    const char *at;         /* or NULL */
};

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

/* Adds a program that is named after `path`, and has no files yet. */
struct program *programs_append(GPtrArray *programs, const char *path, const struct wishes *wishes);
