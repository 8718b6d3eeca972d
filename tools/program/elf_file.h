/* What an ELF file's headers say about running it. The file itself is never run on the host. */
#pragma once

#include "tools/base/error.h"

enum elf_role { ELF_PROGRAM, ELF_LIBRARY, ELF_OBJECT };

struct elf_file {
    GBytes *bytes;
    int bits;
    enum elf_role role;
    char *interpreter;  /* the dynamic loader's path, or NULL */
    GPtrArray *needed;  /* the libraries' names */
    GPtrArray *folders; /* where it asks to look for them */
};

/* NULL unless it is a whole i386 or x86-64 ELF file. `name` is for the message. */
struct elf_file *elf_file_read(const char *path, const char *name, GError **error);

void elf_file_free(struct elf_file *file);

typedef struct elf_file ElfFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfFile, elf_file_free)
