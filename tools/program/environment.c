#define _GNU_SOURCE /* memmem */
#include "tools/program/environment.h"

#include "lib/format/given.h"

#include <string.h>

#define SANITIZER_CALL    "__ubsan_handle_"
#define SANITIZER_OPTIONS "UBSAN_OPTIONS"

static char **with_variable(char **variables, const char *assignment)
{
    g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
    return g_environ_setenv(variables, parts[0], parts[1], TRUE);
}

/* The sanitizer colours its report for any terminal, and the log would spell the codes out. */
static char **without_colours(char **variables)
{
    const char *given = g_environ_getenv(variables, SANITIZER_OPTIONS);
    g_autofree char *options = g_strjoin(":", "color=never", given, NULL);
    return g_environ_setenv(variables, SANITIZER_OPTIONS, options, TRUE);
}

GBytes *environment_pack(const struct program *program)
{
    const GPtrArray *given = program->wishes->variables;
    size_t size = 0;
    const void *elf = g_bytes_get_data(program->elf->bytes, &size);
    bool is_sanitized = memmem(elf, size, SANITIZER_CALL, strlen(SANITIZER_CALL));
    if (!given->len && !is_sanitized)
        return NULL;

    static const char usual[] = DEFAULT_ENVIRONMENT;
    g_auto(GStrv) variables = NULL;
    for (const char *next = usual; next < usual + sizeof usual; next += strlen(next) + 1)
        variables = with_variable(variables, next);
    for (unsigned i = 0; i < given->len; i++)
        variables = with_variable(variables, given->pdata[i]);
    if (is_sanitized)
        variables = without_colours(variables);

    GString *packed = g_string_new(NULL);
    for (char **variable = variables; *variable; variable++)
        g_string_append_len(packed, *variable, (gssize)strlen(*variable) + 1);
    return g_string_free_to_bytes(packed);
}
