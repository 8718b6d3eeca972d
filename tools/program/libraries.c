/* Searching for libraries. `ldd` would know best, but it may run the program that it looks at. */
#include "tools/program/elf_file.h"

#include <string.h>

/* Where distributions keep libraries. A file of the other word size is passed over. */
#define FOLDERS_32 "/lib/i386-linux-gnu:/usr/lib/i386-linux-gnu:/lib32:/usr/lib32"
#define FOLDERS_64 "/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/lib64:/usr/lib64"
#define FOLDERS    "/lib:/usr/lib:/usr/local/lib"

/* Debian's cross toolchain has its x86 libraries here, and their loaders among them. */
#define CROSS_FOLDERS "/usr/x86_64-linux-gnu/lib:/usr/x86_64-linux-gnu/lib32"

/* No file asks for this one: the C library loads it when backtrace or pthread_exit is called. */
#define UNWINDER "libgcc_s.so.1"

static int compare_names(const void *left, const void *right, G_GNUC_UNUSED void *data)
{
    return strcmp(left, right);
}

GTree *libraries_new(void)
{
    return g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)elf_file_free);
}

static struct elf_file *try_path(const char *path, int bits)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(ElfFile) file = elf_file_map(path);
    return file && file->bits == bits ? g_steal_pointer(&file) : NULL;
}

static struct elf_file *try_folders(char *const *folders, size_t count, const char *name, int bits)
{
    struct elf_file *file = NULL;
    for (size_t i = 0; i < count && !file; i++) {
        g_autofree char *path = g_build_filename(folders[i], name, NULL);
        file = *folders[i] ? try_path(path, bits) : NULL;
    }
    return file;
}

static struct elf_file *try_list(const char *list, const char *name, int bits)
{
    g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", -1);
    return try_folders(folders, g_strv_length(folders), name, bits);
}

static struct elf_file *search(const struct elf_file *user, const char *name)
{
    int bits = user->bits;
    if (strchr(name, '/')) {
        struct elf_file *file = try_path(name, bits);
        return file ? file : try_list(CROSS_FOLDERS, strrchr(name, '/') + 1, bits);
    }
    struct elf_file *file = try_list(g_getenv("LD_LIBRARY_PATH"), name, bits);
    if (!file)
        file = try_folders((char **)user->folders->pdata, user->folders->len, name, bits);
    if (!file)
        file = try_list(bits == 64 ? FOLDERS_64 ":" FOLDERS : FOLDERS_32 ":" FOLDERS, name, bits);
    return file ? file : try_list(CROSS_FOLDERS, name, bits);
}

static bool add(GTree *libraries, const struct elf_file *user, const char *library,
                const char *name, GError **error)
{
    g_autofree char *key = g_path_get_basename(library);
    if (g_tree_lookup(libraries, key))
        return true;
    struct elf_file *file = search(user, library);
    if (!file)
        return fail(error,
                    "%s needs the %d-bit %s: install it, or name its folder in LD_LIBRARY_PATH",
                    name, user->bits, library);
    g_tree_insert(libraries, g_steal_pointer(&key), file);
    if (g_str_has_prefix(library, "libc.so"))
        add(libraries, user, UNWINDER, name, NULL);
    return libraries_collect(libraries, file, name, error);
}

bool libraries_collect(GTree *libraries, const struct elf_file *program, const char *name,
                       GError **error)
{
    if (program->interpreter && !add(libraries, program, program->interpreter, name, error))
        return false;
    for (unsigned i = 0; i < program->needed->len; i++)
        if (!add(libraries, program, program->needed->pdata[i], name, error))
            return false;
    return true;
}
