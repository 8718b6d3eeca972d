#include "tools/program/inspect.h"

#include "tools/program/flags.h"
#include "tools/program/source.h"

#include <string.h>

/* An object file has its word size already, so it must agree with an earlier `bits`, unless 0. */
static bool take_object(const char *path, int *bits, GError **error)
{
    g_autoptr(ElfFile) object = elf_file_read(path, path, error);
    if (!object)
        return false;
    if (object->role != ELF_OBJECT || !is_object(path))
        return fail(error, "%s is linked already, and cannot be combined with other files", path);
    if (*bits && *bits != object->bits)
        return fail(error, "%s is %d-bit code in a %d-bit program; build it again with -m%d", path,
                    object->bits, *bits, *bits);
    *bits = object->bits;
    return true;
}

static bool take_file(const char *path, GPtrArray *flags, int *bits, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    if (name[0] == '@' || path[0] == '@')
        return fail(error, "%s: compilers read a name that starts with @ as a list of options",
                    path);
    if (!is_source(path))
        return take_object(path, bits, error);
    g_autofree char *text = source_read(path, error);
    return text && source_flags(path, text, flags, error);
}

bool inspect_ingredients(struct program *program, int bits, const GPtrArray *given, GError **error)
{
    program->flags = g_ptr_array_new_with_free_func(g_free);
    program->bits = flags_bits(given, 0);
    for (unsigned i = 0; i < program->files->len; i++)
        if (!take_file(program->files->pdata[i], program->flags, &program->bits, error))
            return false;
    if (!program->bits)
        program->bits = flags_bits(program->flags, bits);
    for (unsigned i = 0; i < given->len; i++)
        g_ptr_array_add(program->flags, g_strdup(given->pdata[i]));
    g_ptr_array_add(program->flags, g_strdup_printf("-m%d", program->bits));
    return true;
}

bool inspect_ready_elf(struct program *program, const GPtrArray *given, GError **error)
{
    const char *path = program->files->pdata[0];
    program->elf = elf_file_read(path, path, error);
    if (!program->elf)
        return false;
    if (program->elf->role == ELF_OBJECT)
        return fail(error, "%s: an object file, whose name must end in .o", path);
    if (program->elf->role == ELF_LIBRARY)
        return fail(error, "%s: a shared library, not a program", path);

    program->bits = program->elf->bits;
    for (unsigned i = 0; i < given->len; i++) {
        const char *flag = given->pdata[i];
        if (strcmp(flag, program->bits == 64 ? "-m64" : "-m32") != 0)
            return fail(error,
                        "%s is a ready %d-bit program, which %s cannot change; give its source",
                        path, program->bits, flag);
    }
    return true;
}
