/* One loop around poll.
 *
 * Writes to standard output block. A slow reader thus holds up this loop, then the socket, then the
 * kernel, and nothing is lost. No time is counted during such a write, so that wait is never a
 * program's. */
#include "tools/machine/relay.h"

#include "lib/format/protocol.h"
#include "tools/base/files.h"
#include "tools/base/limits.h"
#include "tools/machine/control.h"
#include "tools/machine/input.h"
#include "tools/machine/usage.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#define TICK_MILLISECONDS   100
#define GATHER_MICROSECONDS 200
#define PROGRESS_SECONDS    1.5 /* a shorter run shows no progress */
#define STOP_SECONDS        10  /* for the kernel to obey the stop byte */
#define SILENCE_SECONDS     120 /* for the kernel to say anything, while no program runs */
#define ERASE_LINE          "\r\033[K"

enum { WATCH_KEYS = CHANNEL_COUNT, WATCH_CHANGES, WATCH_INPUT, WATCH_OUTPUT, WATCH_COUNT };

struct relay {
    const struct request *request;
    const struct terminal *terminal;
    pid_t qemu;
    GByteArray *recordings;
    struct control control;
    struct pollfd watched[WATCH_COUNT]; /* a channel's fd is -1 after its end */
    double silence;
    bool shows_progress;
};

static void send_to_kernel(struct relay *relay, const char *bytes, size_t size)
{
    /* A paste that the kernel does not read must not block the way to Ctrl-C. */
    send(relay->watched[CHANNEL_SERIAL].fd, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void erase_progress(struct relay *relay)
{
    if (relay->shows_progress)
        fputs(ERASE_LINE, stderr);
    relay->shows_progress = false;
}

static void show_progress(struct relay *relay)
{
    const struct control *control = &relay->control;
    if (!control->running) {
        erase_progress(relay);
    } else if (control->seconds > PROGRESS_SECONDS && !relay->terminal && isatty(STDERR_FILENO)) {
        fprintf(stderr, ERASE_LINE "framewalk: %" PRIu64 " steps, %.0f of at most %g seconds",
                control->steps, control->seconds, relay->request->timeout);
        relay->shows_progress = true;
    }
}

static bool print(struct relay *relay, int fd, const char *bytes, size_t size, GError **error)
{
    erase_progress(relay);
    return write_all(fd, bytes, size) || fail(error, "cannot write the log: %s", g_strerror(errno));
}

static bool read_channel(struct relay *relay, enum channel channel, GError **error)
{
    /* QEMU sends serial output a byte at a time, and waking for each would slow it down. */
    if (channel == CHANNEL_SERIAL && relay->terminal)
        g_usleep(GATHER_MICROSECONDS);
    char bytes[64 * 1024];
    ssize_t size = read(relay->watched[channel].fd, bytes, sizeof bytes);
    if (size <= 0) {
        relay->watched[channel].fd = -1;
        return true;
    }
    relay->silence = 0;
    if (channel == CHANNEL_CONTROL)
        control_read(&relay->control, bytes, size);
    else if (channel == CHANNEL_RECORDINGS)
        g_byte_array_append(relay->recordings, (const uint8_t *)bytes, size);
    else if (channel == CHANNEL_LOG || relay->terminal)
        return print(relay, STDOUT_FILENO, bytes, size, error);
    else if (!relay->request->window) /* serial instead of the log: the kernel is in trouble */
        return print(relay, STDERR_FILENO, bytes, size, error);
    return true;
}

/* Ctrl-C stops a program that runs, and otherwise the command. */
static void read_keys(struct relay *relay)
{
    char bytes[4096];
    ssize_t size = read(relay->terminal->keys, bytes, sizeof bytes);
    if (size <= 0)
        raise(SIGHUP);
    else if (!relay->control.running && memchr(bytes, HOST_STOP_BYTE, size))
        raise(SIGINT);
    else
        send_to_kernel(relay, bytes, size);
}

static void send_size(struct relay *relay)
{
    eventfd_t changes = 0;
    eventfd_read(relay->terminal->changes, &changes);
    unsigned columns = 0, rows = 0;
    terminal_size(&columns, &rows);
    g_autofree char *report = g_strdup_printf("\033[8;%u;%ut", rows, columns);
    send_to_kernel(relay, report, strlen(report));
}

/* Waiting for a pipe's writer counts as the program's time, so that no run hangs. */
static bool serve_input(struct relay *relay, GError **error)
{
    struct control *control = &relay->control;
    int socket = relay->watched[CHANNEL_RECORDINGS].fd;
    int64_t wanted = control->wanted;
    bool waits = wanted >= 0 && input_is_awaited(wanted);
    relay->watched[WATCH_INPUT].fd = waits && !control->stop_sent ? STDIN_FILENO : -1;
    if (wanted < 0 || relay->watched[WATCH_INPUT].fd >= 0)
        return true;
    control->wanted = -1;
    if (!waits)
        return input_send(socket, wanted, error);
    send(socket, &(int32_t){-1}, sizeof(int32_t), MSG_NOSIGNAL);
    g_string_append(control->errors, "the time ran out while the program waited for standard "
                                     "input; to give it none, add </dev/null\n");
    return true;
}

static bool serve(struct relay *relay, GError **error)
{
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (relay->watched[channel].revents && !read_channel(relay, channel, error))
            return false;
    if (relay->watched[WATCH_KEYS].revents)
        read_keys(relay);
    if (relay->watched[WATCH_CHANGES].revents)
        send_size(relay);
    if (relay->watched[WATCH_OUTPUT].revents) {
        raise(SIGPIPE); /* as the next write would, which may be a long time away */
        return fail(error, "cannot write the log: %s", g_strerror(EPIPE));
    }
    return serve_input(relay, error);
}

/* A slow reader holds the kernel up, so only the time that QEMU runs for counts meanwhile. */
static void let_read(struct relay *relay, const struct qemu *qemu)
{
    double start = usage_now(relay->qemu).processor;
    qemu->reader.take(qemu->reader.map, relay->recordings);
    if (relay->control.running)
        relay->control.seconds += MAX(usage_now(relay->qemu).processor - start, 0);
}

static void wait_for_events(struct relay *relay)
{
    bool is_timed = relay->control.running || relay->request->command == COMMAND_RUN;
    for (int i = 0; i < WATCH_COUNT; i++)
        relay->watched[i].revents = 0;
    struct usage start = usage_now(relay->qemu);
    int events = poll(relay->watched, WATCH_COUNT, is_timed ? TICK_MILLISECONDS : -1);
    if (!relay->control.running && events)
        return;

    /* More than a tick passes only if the command was suspended, and QEMU with it. */
    double seconds = usage_since(relay->qemu, start);
    *(relay->control.running ? &relay->control.seconds : &relay->silence) +=
        MIN(seconds, 2 * TICK_MILLISECONDS / 1000.0);
}

/* The kernel stops a program itself, so that it can still report. Giving up on it kills QEMU. */
static bool keep_time(struct relay *relay, GError **error)
{
    struct control *control = &relay->control;
    if (relay->silence > SILENCE_SECONDS)
        return fail(error, "the kernel has not answered for %d seconds", SILENCE_SECONDS);
    if (!control->running || control->seconds < relay->request->timeout)
        return true;
    if (!control->stop_sent)
        send_to_kernel(relay, &(char){HOST_STOP_BYTE}, 1);
    control->stop_sent = true;
    if (control->seconds < relay->request->timeout + STOP_SECONDS)
        return true;
    control->status = STATUS_TIMEOUT;
    g_string_append(control->errors, "the time ran out and the kernel did not stop the program\n");
    return false;
}

/* Once the kernel has said `exit`, all that it sent is here, and QEMU's own end is not awaited. */
static bool has_more(struct relay *relay)
{
    if (relay->control.status >= 0)
        return poll(relay->watched, CHANNEL_COUNT, 0) != 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (relay->watched[channel].fd >= 0)
            return true;
    return false;
}

static bool has_enough(const struct relay *relay, const struct qemu *qemu)
{
    return qemu->most_recordings && relay->recordings->len > qemu->most_recordings;
}

/* QEMU is gone, and the kernel never said `exit`. */
static int explain_silent_end(struct qemu *qemu, const struct request *request, GError **error)
{
    int status = child_wait(qemu->process);
    if (request->window && status == 0)
        return 0; /* the user closed the window */
    g_autofree char *messages = scratch_text(qemu->messages);
    g_auto(GStrv) lines = g_strsplit(messages, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line && !strstr(*line, "multiboot knows VBE")) /* it says so on every boot */
            fprintf(stderr, "%s\n", *line);

    if (request->window)
        fail(error, "QEMU failed; --window needs a desktop, and Debian's qemu-system-gui");
    else if (limits_are_tight())
        fail(error,
             "QEMU ended before the kernel was done, probably for lack of memory; " MEMORY_ADVICE);
    else if (WIFSIGNALED(status))
        fail(error, "QEMU died before the kernel was done: %s", g_strsignal(WTERMSIG(status)));
    else
        fail(error, "QEMU ended with status %d before the kernel was done", WEXITSTATUS(status));
    return -1;
}

int relay_until_exit(struct qemu *qemu, const struct request *request,
                     const struct terminal *terminal, GByteArray *recordings, GError **error)
{
    struct relay relay = {.request = request, .terminal = terminal, .recordings = recordings};
    relay.qemu = qemu->process->pid;
    control_init(&relay.control, request->timeout, qemu->run_times);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        relay.watched[channel] = (struct pollfd){qemu->channels[channel], POLLIN, 0};
    relay.watched[WATCH_KEYS] = (struct pollfd){terminal ? terminal->keys : -1, POLLIN, 0};
    relay.watched[WATCH_CHANGES] = (struct pollfd){terminal ? terminal->changes : -1, POLLIN, 0};
    relay.watched[WATCH_INPUT] = (struct pollfd){-1, POLLIN, 0};
    relay.watched[WATCH_OUTPUT] = (struct pollfd){STDOUT_FILENO, 0, 0}; /* only for its end */

    if (terminal)
        terminal_borrow();
    g_autoptr(GError) failure = NULL;
    while (has_more(&relay) && !has_enough(&relay, qemu)) {
        if (qemu->reader.take)
            let_read(&relay, qemu);
        wait_for_events(&relay);
        if (!serve(&relay, &failure) || !keep_time(&relay, &failure))
            break;
        show_progress(&relay);
    }
    terminal_return();
    erase_progress(&relay);
    control_finish(&relay.control);

    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return -1;
    }
    int status = has_enough(&relay, qemu) ? 0 : relay.control.status;
    return status >= 0 ? status : explain_silent_end(qemu, request, error);
}

void relay_note_times(const struct qemu *qemu, const struct request *request,
                      struct program *const *programs, unsigned count)
{
    for (unsigned i = 0, run = 0; i < count && run < qemu->run_times->len; i++)
        if (!programs[i]->time.allowed) /* a kernel has run before, on a machine of its own */
            programs[i]->time =
                (struct run_time){request->timeout, g_array_index(qemu->run_times, double, run++)};
}
