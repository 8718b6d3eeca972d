/* One program to play: first what it is made from, then, once built, what the kernel needs. */
#pragma once

#include "lib/format/protocol.h"
#include "tools/program/elf_file.h"
#include "tools/program/source.h"

#include <stdint.h>

/* What the command line asks of every program. */
struct wishes {
    GPtrArray *flags;       /* compiler options: see flags.h */
    char *const *arguments; /* the words after --, ended by NULL */
    GBytes *input;          /* what --stdin names, or NULL */
    const char *at;         /* or NULL */
    GPtrArray *variables;   /* each NAME=VALUE */
    GPtrArray *given_files; /* see given_files.h */
    uint32_t ignored;       /* bit n: findings of kind n are left out */
    GPtrArray *only;        /* what --only names, or NULL */
    bool no_source_options;
    bool is_confined; /* see tools/sandbox/build.h */
};

struct program {
    char *name;          /* "whacky", "mine.c": never a folder, so a log is the same anywhere */
    GPtrArray *files;    /* sources and objects, or one ready ELF */
    GPtrArray *flags;    /* see flags.h; NULL for a ready ELF */
    GPtrArray *misnamed; /* those of `files` that are for the other assembler: see dialect.h */
    int bits;
    bool has_fixed_bits; /* by an option, an object file or a comment */
    bool is_intel;       /* its assembly is written in Intel syntax */
    bool is_lab;
    char *question, *advice; /* a lab's; else NULL */
    char *moment;            /* a lab's, or NULL */
    GBytes *arguments;       /* argv, each ended by a NUL */
    GBytes *input;           /* or NULL */
    const struct wishes *wishes;

    struct { /* see struct map_request */
        void (*call)(GBytes *map, void *data);
        void *data;
    } on_draft;

    struct elf_file *elf; /* set by programs_build */
    GBytes *map;          /* set by programs_build */
    struct run_time time; /* set by relay_note_times */
    GByteArray *recorded; /* its parcel after the run, if a second build is to stand beside it */
    GBytes *parcel;       /* a kernel's recording: set by record_kernels */
};

/* An empty list that owns its `struct program`s. */
GPtrArray *programs_new(void);

/* Adds the programs that `names` stand for: labs, or else files that form one program. `names`
 * ends with NULL. Every file is checked, but nothing is compiled yet. */
bool programs_add(GPtrArray *programs, char *const *names, const struct wishes *wishes,
                  GError **error);

/* Adds one that another process has built and mapped. */
bool programs_add_built(GPtrArray *programs, const char *name, const char *elf_path, GBytes *map,
                        const struct wishes *wishes, GError **error);

/* Adds every lab that is meant for the word size. */
bool programs_add_course(GPtrArray *programs, int bits, const struct wishes *wishes,
                         GError **error);

/* Of one of its files. */
enum file_kind program_file_kind(const struct program *program, const char *path);
bool program_has(const struct program *program, enum file_kind kind);

/* Known once the program has its `elf`. */
static inline bool program_is_kernel(const struct program *program)
{
    return program->elf && program->elf->multiboot;
}

/* Known before. */
bool program_may_be_kernel(const struct program *program);

/* compile.c. Sets every program's `elf` and `map`, on all cores. The compiler's messages go to
 * standard error, except for a lab's warnings: its bugs are there on purpose. */
bool programs_build(GPtrArray *programs, GError **error);
