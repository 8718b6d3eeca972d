#include "tools/program/program.h"

#include "tools/program/source.h"

#include <string.h>

static void program_free(void *data)
{
    struct program *program = data;
    g_free(program->name);
    g_ptr_array_unref(program->files);
    g_clear_pointer(&program->flags, g_ptr_array_unref);
    g_free(program->question);
    g_free(program->advice);
    g_bytes_unref(program->arguments);
    g_bytes_unref(program->input);
    g_clear_pointer(&program->elf, elf_file_free);
    g_bytes_unref(program->map);
    g_free(program);
}

GPtrArray *programs_new(void)
{
    return g_ptr_array_new_with_free_func(program_free);
}

/* argv[0] is what the program's file would be called: mine.c gives mine. */
static GBytes *pack_arguments(const char *name, char *const *arguments)
{
    GString *packed = g_string_new(name);
    if (is_source(name) || is_object(name))
        g_string_truncate(packed, packed->len - strlen(".c"));
    g_string_append_c(packed, '\0');
    for (; *arguments; arguments++)
        g_string_append_len(packed, *arguments, (gssize)strlen(*arguments) + 1);
    return g_string_free_to_bytes(packed);
}

struct program *programs_append(GPtrArray *programs, const char *path, const struct wishes *wishes)
{
    struct program *program = g_new0(struct program, 1);
    program->name = g_path_get_basename(path);
    program->files = g_ptr_array_new_with_free_func(g_free);
    program->arguments = pack_arguments(program->name, wishes->arguments);
    program->input = wishes->input ? g_bytes_ref(wishes->input) : NULL;
    program->at = wishes->at;
    g_ptr_array_add(programs, program);
    return program;
}
