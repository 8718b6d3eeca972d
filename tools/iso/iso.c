/* grub-mkrescue adds the boot code for every firmware. The rest of the image is:
 *
 *   boot/grub/grub.cfg      the menu
 *   boot/kernel-ARCH.elf.gz for each word size that has programs
 *   boot/labs-ARCH.tar.gz   its boot archive
 *   NOTICE                  whose work is on the image */
#include "tools/iso/iso.h"

#include "tools/base/files.h"
#include "tools/iso/grub.h"
#include "tools/iso/menu.h"
#include "tools/machine/boot_archive.h"
#include "tools/program/choose.h"
#include "tools/program/compile.h"
#include "tools/program/flags.h"

#include <errno.h>
#include <gio/gio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_output(const struct request *request, GError **error)
{
    const char *path = request->output_path;
    struct stat output, input;
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail(error, "cannot write %s: there is no such folder", path);
    bool exists = stat(path, &output) == 0;
    if (exists && !S_ISREG(output.st_mode))
        return fail(error,
                    "%s is not a regular file; write the image to a file, and copy that to "
                    "the stick",
                    path);
    if (access(folder, W_OK) != 0)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    for (char **name = (char **)request->names->pdata; exists && *name; name++)
        if (stat(*name, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return fail(error, "%s is one of the programs; give -o another name", path);
    return true;
}

/* Each name is a lab of its own. No name means the course, in both word sizes unless an option
 * picks one. */
static bool choose_programs(GPtrArray *programs, const struct request *request, GError **error)
{
    for (unsigned i = 0; i < request->names->len; i++)
        if (!programs_add(programs, (char *[]){request->names->pdata[i], NULL}, &request->wishes,
                          error))
            return false;
    for (int bits = 32; bits <= 64 && request->names->len == 0; bits += 32)
        if (flags_bits(request->wishes.flags, bits) == bits &&
            !programs_add_course(programs, bits, &request->wishes, error))
            return false;
    return true;
}

/* Takes `contents` over. NULL stands for an error that is already set. */
static bool add_file(GHashTable *files, const char *name, GBytes *contents)
{
    return contents && g_hash_table_insert(files, g_strdup(name), contents);
}

static GBytes *read_data(const char *name, GError **error)
{
    g_autofree char *path = data_path(name);
    return read_file(path, ELF_LIMIT, error);
}

static GBytes *gzip(GBytes *plain, GError **error)
{
    g_autoptr(GZlibCompressor) compressor =
        g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
    g_autoptr(GOutputStream) packed = g_memory_output_stream_new_resizable();
    g_autoptr(GOutputStream) stream =
        g_converter_output_stream_new(packed, G_CONVERTER(compressor));
    if (!g_output_stream_write_all(stream, g_bytes_get_data(plain, NULL), g_bytes_get_size(plain),
                                   NULL, NULL, error) ||
        !g_output_stream_close(stream, NULL, error))
        return NULL;
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(packed));
}

static GBytes *pack_archive(const GPtrArray *programs, GError **error)
{
    g_auto(descriptor) fd = scratch_open(error);
    if (fd < 0 || !boot_archive_write(fd, (struct program **)programs->pdata, programs->len, error))
        return NULL;
    g_autofree char *path = scratch_path(fd);
    g_autoptr(GBytes) archive = read_file(path, 2 * ARCHIVE_LIMIT, error);
    return archive ? gzip(archive, error) : NULL;
}

static bool add_edition(GHashTable *files, const struct edition *edition, GError **error)
{
    if (edition->programs->len == 0)
        return true;
    g_autofree char *name = g_strdup_printf("kernel-%s.elf", edition->arch);
    g_autofree char *kernel_path = g_strdup_printf("boot/%s.gz", name);
    g_autofree char *archive_path = g_strdup_printf("boot/labs-%s.tar.gz", edition->arch);
    g_autoptr(GBytes) kernel = read_data(name, error);
    return kernel && add_file(files, kernel_path, gzip(kernel, error)) &&
           add_file(files, archive_path, pack_archive(edition->programs, error));
}

static bool add_contents(GHashTable *files, GPtrArray *programs, const struct request *request,
                         GError **error)
{
    g_autoptr(GPtrArray) narrow = g_ptr_array_new();
    g_autoptr(GPtrArray) wide = g_ptr_array_new();
    const struct edition editions[EDITION_COUNT] = {
        [EDITION_32] = {"i386", "i386", narrow},
        [EDITION_64] = {"x86_64", "x86-64", wide},
    };
    for (unsigned i = 0; i < programs->len; i++) {
        struct program *program = programs->pdata[i];
        g_ptr_array_add(program->bits == 64 ? wide : narrow, program);
    }
    return add_file(files, "boot/grub/grub.cfg", iso_menu(editions, request, error)) &&
           add_file(files, "NOTICE", read_data("NOTICE", error)) &&
           programs_build(programs, error) && add_edition(files, &editions[EDITION_32], error) &&
           add_edition(files, &editions[EDITION_64], error);
}

bool iso_write(const struct request *request, GError **error)
{
    g_autoptr(GPtrArray) programs = programs_new();
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    if (!check_output(request, error) || !choose_programs(programs, request, error) ||
        !grub_check(error) || !add_contents(files, programs, request, error))
        return false;
    g_autoptr(GBytes) image = grub_make_image(files, error);
    return image && g_file_set_contents(request->output_path, g_bytes_get_data(image, NULL),
                                        (gssize)g_bytes_get_size(image), error);
}
