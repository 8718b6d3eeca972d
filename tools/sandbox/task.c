#define _GNU_SOURCE /* closefrom */
#include "tools/sandbox/task.h"

#include "tools/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define ANSWERS_FD    3
#define MESSAGES_KEPT ((size_t)8192) /* from the start, and as much from the end */

static sigset_t awaited, former_mask;

/* As a subreaper, this process inherits the compiler or QEMU of a task that is killed. */
void tasks_begin(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigemptyset(&awaited);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &awaited, &former_mask);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void tasks_end(void)
{
    sigprocmask(SIG_SETMASK, &former_mask, NULL);
}

static _Noreturn void be_task(const struct task *task, pid_t parent, task_work *work,
                              const void *data)
{
    signal(SIGTERM, SIG_DFL);
    sigdelset(&former_mask, SIGTERM);
    sigprocmask(SIG_SETMASK, &former_mask, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int nothing = open("/dev/null", O_RDONLY);
    if (getppid() != parent || nothing < 0)
        _exit(STATUS_FAILURE);
    dup2(nothing, STDIN_FILENO);
    dup2(task->messages, STDOUT_FILENO);
    dup2(task->messages, STDERR_FILENO);
    dup2(task->answers, ANSWERS_FD);
    closefrom(ANSWERS_FD + 1);

    GError *error = NULL;
    if (work(data, &error))
        _exit(0);
    fprintf(stderr, "%s\n", error->message);
    _exit(STATUS_FAILURE);
}

bool task_start(struct task *task, task_work *work, const void *data, GError **error)
{
    *task = (struct task){.answers = scratch_open(error)};
    if (task->answers < 0 || (task->messages = scratch_open(error)) < 0)
        return false;
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        be_task(task, parent, work, data);
    task->pid = MAX(child, 0);
    return child > 0 || fail(error, "cannot start a process: %s", g_strerror(errno));
}

static struct task *reap(struct task *tasks, unsigned count)
{
    for (struct task *task = tasks; task < tasks + count; task++) {
        if (task->pid && waitpid(task->pid, &task->status, WNOHANG) > 0) {
            task->pid = 0;
            return task;
        }
    }
    return NULL;
}

/* Ctrl-C reaches the tasks too, so an end counts only once no such signal is pending. */
struct task *tasks_wait(struct task *tasks, unsigned count, GError **error)
{
    struct task *ended = NULL;
    for (int number = SIGCHLD; number == SIGCHLD || (number < 0 && !ended);) {
        ended = ended ? ended : reap(tasks, count);
        number = sigtimedwait(&awaited, NULL, ended ? &(struct timespec){0} : NULL);
        if (number > 0 && number != SIGCHLD) {
            raise(number); /* for tasks_end */
            return FAIL_WITH_NULL(error, "interrupted");
        }
    }
    return ended;
}

bool task_run(struct task *task, task_work *work, const void *data, GError **error)
{
    bool has_ended = task_start(task, work, data, error) && tasks_wait(task, 1, error);
    if (!has_ended)
        task_clear(task);
    while (wait(NULL) > 0)
        continue;
    return has_ended;
}

char *task_messages(const struct task *task)
{
    g_autofree char *all = scratch_text(task->messages);
    g_autoptr(GString) text = g_string_new(all);
    if (text->len > 2 * MESSAGES_KEPT) {
        g_string_erase(text, MESSAGES_KEPT, (gssize)(text->len - 2 * MESSAGES_KEPT));
        g_string_insert(text, MESSAGES_KEPT, "\n[...]\n");
    }
    if (WIFSIGNALED(task->status))
        g_string_append_printf(text, "framewalk's own process died: %s",
                               g_strsignal(WTERMSIG(task->status)));
    return g_strchomp(g_utf8_make_valid(text->str, -1));
}

void task_clear(struct task *task)
{
    if (task->pid) {
        kill(task->pid, SIGTERM);
        kill(task->pid, SIGCONT);
        waitpid(task->pid, NULL, 0);
    }
    if (task->answers > 0)
        close(task->answers);
    if (task->messages > 0)
        close(task->messages);
    *task = (struct task){0};
}

bool task_answer(GVariant *answer, GError **error)
{
    return answer_write(ANSWERS_FD, answer, error);
}

/* Each value follows its size. */
bool answer_write(int fd, GVariant *answer, GError **error)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(answer);
    size_t size = g_variant_get_size(owned);
    return (write_all(fd, &size, sizeof size) && write_all(fd, g_variant_get_data(owned), size)) ||
           fail(error, "cannot write a temporary file: %s", g_strerror(errno));
}

GVariant *answer_read(int fd, off_t *offset, const char *type)
{
    size_t size = 0;
    if (pread(fd, &size, sizeof size, *offset) != sizeof size)
        return NULL;
    g_autofree void *bytes = g_try_malloc(size);
    if (!bytes || pread(fd, bytes, size, *offset + (off_t)sizeof size) != (ssize_t)size)
        return NULL;
    *offset += (off_t)(sizeof size + size);
    g_autoptr(GBytes) value = g_bytes_new_take(g_steal_pointer(&bytes), size);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), value, FALSE));
}

/* Not g_get_tmp_dir, which would keep its answer for a confined task that has another TMPDIR. */
char *temporary_name(void)
{
    const char *folder = g_getenv("TMPDIR");
    return g_build_filename(folder && *folder ? folder : "/tmp", "framewalk-XXXXXX", NULL);
}
