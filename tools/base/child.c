#include "tools/base/child.h"

#include "tools/base/files.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIRST_PASSED_FD 3
#define COMPILER_MEMORY (2048 * MIB)

bool check_installed(const char *name, const char *package, GError **error)
{
    g_autofree char *path = name[0] == '/' ? g_strdup(name) : g_find_program_in_path(name);
    if (path && access(path, F_OK) == 0)
        return true;
    if (!package)
        return fail(error, "%s is not installed, or not on the PATH", name);
    return fail(error, "%s is not installed; on Debian it is in the package %s", name, package);
}

struct child *child_new(const char *package)
{
    struct child *child = g_new0(struct child, 1);
    child->words = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    child->fds = descriptors_new();
    child->first_fd = FIRST_PASSED_FD;
    child->package = package;
    return child;
}

void child_free(struct child *child)
{
    if (child->pid) {
        kill(child->pid, SIGKILL);
        child_wait(child);
    }
    g_ptr_array_unref(child->words);
    g_array_unref(child->fds);
    g_free(child);
}

void child_add(struct child *child, const char *word)
{
    g_ptr_array_add(child->words, g_strdup(word));
}

static void add_all(struct child *child, char *const *words)
{
    for (; *words; words++)
        child_add(child, *words);
}

void child_add_words(struct child *child, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    add_all(child, words);
}

bool child_add_line(struct child *child, const char *line, const char *origin, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, error)) {
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    add_all(child, words);
    return true;
}

int child_give(struct child *child, int fd)
{
    g_array_append_val(child->fds, fd);
    return child->first_fd + (int)child->fds->len - 1;
}

int child_give_copy(struct child *child, const void *bytes, size_t size, GError **error)
{
    int fd = scratch_open(error);
    if (fd < 0)
        return -1;
    int given = child_give(child, fd);
    if (write_all(fd, bytes, size))
        return given;
    fail(error, "cannot hand a file to %s: %s", (char *)child->words->pdata[0], g_strerror(errno));
    return -1;
}

int child_give_bytes(struct child *child, GBytes *bytes, GError **error)
{
    return child_give_copy(child, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

/* Never raises a limit. The hard one ends up at most `slack` above the soft one. */
static void limit(int resource, rlim_t value, rlim_t slack)
{
    struct rlimit old = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &old);
    rlim_t soft = MIN(value, old.rlim_cur);
    setrlimit(resource, &(struct rlimit){soft, MIN(soft + slack, old.rlim_max)});
}

static void limit_sizes(void)
{
    limit(RLIMIT_AS, COMPILER_MEMORY, 0);
    limit(RLIMIT_FSIZE, ELF_LIMIT, 0);
    limit(RLIMIT_CORE, 0, 0);
}

/* SIGXCPU names the cause, and SIGKILL follows. */
void limit_resources(void)
{
    limit_sizes();
    limit(RLIMIT_CPU, COMPILER_SECONDS, 1);
}

struct birth {
    pid_t parent;
    bool is_compiler;
};

/* Runs between fork and exec. Linux signals the child when its parent dies, even of SIGKILL. A
 * compiler gets SIGTERM, on which it removes its temporary files.
 *
 * No child gets huge pages. QEMU would ask for them, and a short run uses so little of each that
 * clearing them takes longer than they save. */
static void prepare(void *data)
{
    const struct birth *birth = data;
    prctl(PR_SET_PDEATHSIG, birth->is_compiler ? SIGTERM : SIGKILL);
    if (getppid() != birth->parent)
        _exit(STATUS_FAILURE);
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    if (birth->is_compiler)
        limit_sizes();
}

bool child_start(struct child *child, int messages, GError **error)
{
    const char *const *words = (const char *const *)child->words->pdata;
    g_autofree int *targets = g_new(int, child->fds->len);
    for (unsigned i = 0; i < child->fds->len; i++)
        targets[i] = child->first_fd + (int)i;

    struct birth birth = {getpid(), child->is_compiler};
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD;
    if (!check_installed(words[0], child->package, error) ||
        !g_spawn_async_with_pipes_and_fds(NULL, words, NULL, flags, prepare, &birth, -1, messages,
                                          messages, (const int *)child->fds->data, targets,
                                          child->fds->len, &child->pid, NULL, NULL, NULL, error))
        return false;
    g_array_set_size(child->fds, 0);
    return true;
}

int child_wait(struct child *child)
{
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    child->pid = 0;
    return status;
}
