/* What a loader needs from a Linux program's file. */
#pragma once

#include "lib/base/bytes.h"

#include <stdbool.h>

#define ELF_MAX_SEGMENTS 32

enum { ELF_EXECUTE = 1, ELF_WRITE = 2, ELF_READ = 4 };

/* `file_size` bytes from `offset`, then zeros up to `size`. The bytes lie inside the file, at the
 * same distance from a page boundary as `address`. */
struct elf_segment {
    uint64_t address, size;
    uint64_t offset, file_size;
    unsigned flags;
};

/* What PT_GNU_STACK says. */
enum elf_stack { ELF_STACK_UNSTATED, ELF_STACK_DATA, ELF_STACK_EXECUTABLE };

/* Addresses are as linked: a position-independent file is moved as a whole. */
struct elf {
    struct bytes file;
    bool position_independent;
    uint64_t entry;
    uint64_t low, high; /* the page boundaries around all segments */
    uint64_t headers;   /* where the program headers get loaded; 0 if they do not */
    unsigned header_size, header_count;
    const char *interpreter; /* inside the file; NULL for a static program */
    enum elf_stack stack;
    unsigned segment_count;
    struct elf_segment segments[ELF_MAX_SEGMENTS];
};

/* Reads a file of this build's word size. Returns NULL, or what is wrong with it. */
const char *elf_read(struct elf *elf, struct bytes file);
