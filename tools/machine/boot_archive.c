/* Packing programs, maps and libraries as a ustar file. */
#include "tools/machine/boot_archive.h"

#include "lib/format/ustar.h"
#include "tools/base/files.h"
#include "tools/program/environment.h"
#include "tools/program/given_files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char zeros[USTAR_END];

static bool put(int archive, const void *bytes, size_t size, GError **error)
{
    return write_all(archive, bytes, size) ||
           fail(error, "cannot write the boot archive: %s", g_strerror(errno));
}

/* A part that is NULL is left out. */
static bool add(int archive, const char *folder, const char *name, GBytes *contents, GError **error)
{
    if (!contents)
        return true;
    size_t size = 0;
    const void *bytes = g_bytes_get_data(contents, &size);
    if (lseek(archive, 0, SEEK_CUR) + size > ARCHIVE_LIMIT)
        return fail(error, "programs, maps and libraries together pass the limit of %zu MiB",
                    ARCHIVE_LIMIT / MIB);

    struct ustar_header header = {
        .mode = "644", .type = USTAR_REGULAR, .magic = USTAR_MAGIC, .version = {'0', '0'}};
    if (snprintf(header.name, sizeof header.name, "%s/%s", folder, name) >= (int)sizeof header.name)
        return fail(error, "the name %s is too long for the boot archive", name);
    snprintf(header.size, sizeof header.size, "%o", (unsigned)size);
    snprintf(header.checksum, sizeof header.checksum, "%o", ustar_checksum(&header));
    return put(archive, &header, sizeof header, error) && put(archive, bytes, size, error) &&
           put(archive, zeros, -size % USTAR_BLOCK, error);
}

static bool add_program(int archive, unsigned index, const struct program *program, GError **error)
{
    g_autofree char *folder = g_strdup_printf("programs/%u", index);
    const char *moment = program->wishes->at;
    g_autoptr(GBytes) at = moment ? g_bytes_new(moment, strlen(moment)) : NULL;
    g_autoptr(GBytes) environment = environment_pack(program);
    return add(archive, folder, "elf", program->elf->bytes, error) &&
           add(archive, folder, "map", program->map, error) &&
           add(archive, folder, "arguments", program->arguments, error) &&
           add(archive, folder, "environment", environment, error) &&
           add(archive, folder, "stdin", program->input, error) &&
           add(archive, folder, "parcel", program->parcel, error) &&
           add(archive, folder, "at", at, error);
}

static bool add_given_files(int archive, const GPtrArray *files, GError **error)
{
    g_autoptr(GString) paths = g_string_new(NULL);
    for (unsigned i = 0; i < files->len; i++) {
        const struct given_file *file = files->pdata[i];
        g_autofree char *name = g_strdup_printf("%u", i);
        if (!add(archive, "files", name, file->contents, error))
            return false;
        g_string_append_len(paths, file->path, (gssize)strlen(file->path) + 1);
    }
    g_autoptr(GBytes) list = paths->len ? g_bytes_new(paths->str, paths->len) : NULL;
    return add(archive, "files", "paths", list, error);
}

static bool finish(int archive, GTree *libraries, GError **error)
{
    for (GTreeNode *node = g_tree_node_first(libraries); node; node = g_tree_node_next(node)) {
        const struct elf_file *library = g_tree_node_value(node);
        if (!add(archive, "libraries", g_tree_node_key(node), library->bytes, error))
            return false;
    }
    return put(archive, zeros, USTAR_END, error);
}

bool boot_archive_write_parts(int archive, struct program *const *programs, unsigned count,
                              GTree *libraries, GError **error)
{
    for (unsigned i = 0; i < count; i++)
        if (!add_program(archive, i, programs[i], error))
            return false;
    return add_given_files(archive, programs[0]->wishes->given_files, error) &&
           finish(archive, libraries, error);
}

bool boot_archive_write(int archive, struct program *const *programs, unsigned count,
                        GError **error)
{
    g_autoptr(GTree) libraries = libraries_new();
    for (unsigned i = 0; i < count; i++)
        if (!libraries_collect(libraries, programs[i]->elf, programs[i]->name, error))
            return false;
    return boot_archive_write_parts(archive, programs, count, libraries, error);
}

bool boot_archive_write_rehearsal(int archive, const struct elf_file *program, GTree *libraries)
{
    return add(archive, "rehearsal", "elf", program->bytes, NULL) &&
           finish(archive, libraries, NULL);
}
