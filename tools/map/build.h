/* Turns a program into its map (see lib/format/map_format.h). */
#pragma once

#include <glib.h>
#include <stdint.h>

enum debug_info {
    DEBUG_INFO_UNKNOWN, /* parts were built elsewhere, or the user asked for none */
    DEBUG_INFO_ASKED_FOR,
    DEBUG_INFO_DROPPED, /* by a comment in a source */
};

/* The strings behind `elf_path` are copied into the map's header, and may be NULL. */
struct map_request {
    const char *elf_path, *name, *options, *question, *advice;
    uint32_t ignored;
    const char *dump;      /* GCC's account of the program (see facts/dump.h), or NULL */
    uint64_t kernel_entry; /* as it is linked; 0 for a process */
    const GPtrArray *only; /* of a kernel: the source files and functions to step. May be NULL */
    enum debug_info debug_info;
    const char *messages; /* the compiler's, or NULL */

    /* Unless NULL, is given the map as soon as that lacks only the instructions' text. */
    void (*on_draft)(GBytes *map, void *data);
    void *data;
};

/* The map, or NULL and a one-line message that starts with the program's name. */
GBytes *map_build(const struct map_request *request, GError **error);
