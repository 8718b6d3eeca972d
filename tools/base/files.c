#define _GNU_SOURCE /* memfd_create, nftw */
#include "tools/base/files.h"

#include "tools/base/interruptions.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define CHUNK_SIZE (256 * 1024)

void descriptor_close(descriptor fd)
{
    close(fd);
}

static void close_element(void *fd)
{
    close(*(int *)fd);
}

GArray *descriptors_new(void)
{
    GArray *fds = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_set_clear_func(fds, close_element);
    return fds;
}

char *data_path(const char *name)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable);
    return g_build_filename(folder, name, NULL);
}

GBytes *read_stream(int fd, const char *name, size_t limit, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    while (bytes->len <= limit) {
        size_t size = bytes->len;
        g_string_set_size(bytes, size + CHUNK_SIZE);
        ssize_t count = read(fd, bytes->str + size, CHUNK_SIZE);
        if (count < 0)
            return FAIL_WITH_NULL(error, "%s: %s", name, g_strerror(errno));
        g_string_truncate(bytes, size + count);
        if (count == 0)
            return g_string_free_to_bytes(g_steal_pointer(&bytes));
    }
    return FAIL_WITH_NULL(error, "%s: larger than the limit of %zu MiB", name, limit / MIB);
}

GBytes *read_file(const char *path, size_t limit, GError **error)
{
    g_auto(descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL_WITH_NULL(error, "%s: %s", path, g_strerror(errno));
    return read_stream(fd, path, limit, error);
}

GBytes *read_data(const char *name, GError **error)
{
    g_autofree char *path = data_path(name);
    return read_file(path, ELF_LIMIT, error);
}

bool is_header(const char *name)
{
    return g_regex_match_simple("\\.(h|hh|hpp|hxx|inc|inl|tpp|def|mac)$", name, G_REGEX_RAW, 0);
}

bool is_same_file(const char *one, const char *other)
{
    struct stat first, second;
    if (stat(one, &first) == 0 && stat(other, &second) == 0)
        return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    g_autofree char *full_one = g_canonicalize_filename(one, NULL);
    g_autofree char *full_other = g_canonicalize_filename(other, NULL);
    return g_str_equal(full_one, full_other);
}

GBytes *gzip(const void *bytes, size_t size, GError **error)
{
    enum { WITH_GZIP_HEADER = 16, USUAL_MEMORY = 8 };
    z_stream stream = {.next_in = (Bytef *)bytes, .avail_in = (uInt)size};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER,
                     USUAL_MEMORY, Z_DEFAULT_STRATEGY) != Z_OK)
        return FAIL_WITH_NULL(error, "there is too little memory to compress a file");
    stream.avail_out = (uInt)deflateBound(&stream, size);
    void *packed = stream.next_out = g_malloc(stream.avail_out);
    deflate(&stream, Z_FINISH); /* with that much room, it cannot fail */
    deflateEnd(&stream);
    return g_bytes_new_take(packed, stream.total_out);
}

bool write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)bytes + done, size - done);
        if (count >= 0)
            done += count;
        else if (errno == EAGAIN) /* the caller's pipe or terminal may be non-blocking */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static bool cannot_write(const char *path, int cause, GError **error)
{
    return fail(error, "cannot write %s: %s", path, g_strerror(cause));
}

bool check_writable(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return cannot_write(path, EISDIR, error);
    if (access(path, W_OK) == 0)
        return true;
    if (errno != ENOENT)
        return cannot_write(path, errno, error);
    g_autofree char *folder = g_path_get_dirname(path);
    return access(folder, W_OK) == 0 || cannot_write(path, errno, error);
}

/* The file that a new one can be renamed over, links followed. NULL for what can only be written
 * in place: a pipe or device, /dev/stdout whatever it leads to, a file in a read-only folder. */
static char *replaceable_path(const char *path)
{
    if (g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/"))
        return NULL;
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        return g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_strdup(path);
    g_autofree char *folder = g_path_get_dirname(real);
    bool is_replaceable = g_file_test(real, G_FILE_TEST_IS_REGULAR) && access(folder, W_OK) == 0;
    return is_replaceable ? g_steal_pointer(&real) : NULL;
}

bool save_file(const char *path, const void *bytes, size_t size, GError **error)
{
    g_autofree char *target = replaceable_path(path);
    if (!target) {
        g_auto(descriptor) fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        return (fd >= 0 && write_all(fd, bytes, size)) || cannot_write(path, errno, error);
    }
    struct stat older = {.st_mode = 0666};
    stat(target, &older);
    interruptions_defer();
    bool is_saved =
        g_file_set_contents_full(target, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                 (int)(older.st_mode & ACCESSPERMS), error);
    interruptions_resume();
    g_prefix_error(error, "cannot write %s: ", path);
    return is_saved;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void remove_tree(const char *folder)
{
    nftw(folder, remove_entry, FOPEN_MAX, FTW_DEPTH | FTW_PHYS);
}

int scratch_open(GError **error)
{
    int fd = memfd_create("framewalk", MFD_CLOEXEC);
    if (fd < 0)
        fail(error, "cannot make a file in memory: %s", g_strerror(errno));
    return fd;
}

char *scratch_path(int fd)
{
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), fd);
}

char *scratch_text(int fd)
{
    g_autofree char *path = scratch_path(fd);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}
