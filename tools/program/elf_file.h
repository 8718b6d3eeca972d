/* What an ELF file's headers say about running it. The file itself is never run on the host. */
#pragma once

#include "tools/program/multiboot.h"

enum elf_role { ELF_PROGRAM, ELF_LIBRARY, ELF_OBJECT, ELF_ARCHIVE };

struct elf_file {
    GBytes *bytes;
    int bits;
    enum elf_role role;
    char *interpreter;  /* the dynamic loader's path, or NULL */
    GPtrArray *needed;  /* the libraries' names */
    GPtrArray *folders; /* where it asks to look for them */
    GArray *segments;   /* of struct load_segment */
    uint64_t entry;
    struct multiboot *multiboot; /* NULL unless it is a kernel */
};

/* NULL unless it is a whole i386 or x86-64 ELF file, or an archive of them; a kernel must also
 * be one that can boot. `name` is for the message. */
struct elf_file *elf_file_read(const char *path, const char *name, GError **error);

/* The same without a message and without a copy, for a library, which is large. */
struct elf_file *elf_file_map(const char *path);

void elf_file_free(struct elf_file *file);

typedef struct elf_file ElfFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfFile, elf_file_free)

/* libraries.c: the dynamic loader and the shared libraries that a program needs, taken from the
 * host. An empty set: a tree from file names to `struct elf_file`, and so always in the same order.
 */
GTree *libraries_new(void);

/* Adds what `program` needs, and what that needs in turn. `name` is for the message. */
bool libraries_collect(GTree *libraries, const struct elf_file *program, const char *name,
                       GError **error);
