#define _GNU_SOURCE /* strverscmp */
#include "tools/grade/names.h"

#include <string.h>

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *names_in(const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));)
        if (name[0] != '.' && !g_str_equal(name, "__MACOSX") && !g_str_equal(name, "CMakeFiles"))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

static char *folded(const char *name)
{
    g_autofree char *composed = g_utf8_validate(name, -1, NULL)
                                    ? g_utf8_normalize(name, -1, G_NORMALIZE_DEFAULT_COMPOSE)
                                    : NULL;
    return composed ? g_utf8_casefold(composed, -1) : g_ascii_strdown(name, -1);
}

bool names_match(const char *one, const char *other)
{
    g_autofree char *first = folded(one), *second = folded(other);
    return g_str_equal(first, second);
}

bool name_fits(const char *pattern, const char *name)
{
    g_autofree char *first = folded(pattern), *second = folded(name);
    return g_pattern_match_simple(first, second);
}

char *name_for_compiler(const char *name)
{
    char *copy = g_strconcat(strchr("-@", name[0]) ? "_" : "", name, NULL);
    char *suffix = strrchr(copy, '.');
    if (suffix && !g_str_equal(suffix, ".S"))
        for (; *suffix; suffix++)
            *suffix = g_ascii_tolower(*suffix);
    return copy;
}

size_t common_folders(const GPtrArray *paths)
{
    const char *first = paths->len ? paths->pdata[0] : "";
    size_t length = strlen(first);
    for (unsigned i = 0; i < paths->len; i++)
        while (length && (first[length - 1] != '/' || strncmp(first, paths->pdata[i], length) != 0))
            length--;
    return length;
}
