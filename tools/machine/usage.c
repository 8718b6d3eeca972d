#include "tools/machine/usage.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

struct usage usage_now(pid_t process)
{
    clockid_t clock;
    bool has_clock = clock_getcpuclockid(process, &clock) == 0;
    return (struct usage){read_clock(CLOCK_MONOTONIC), has_clock ? read_clock(clock) : 0};
}

/* Whether a thread is ready to run, waits for the disk or is stopped. Its status reads
 * "123 (name) R ...". */
static bool wants_to_run(pid_t process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", process);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *file = g_build_filename(path, thread, "stat", NULL);
        g_autofree char *status = NULL;
        const char *end =
            g_file_get_contents(file, &status, NULL, NULL) ? strrchr(status, ')') : NULL;
        if (end && end[1] && strchr("RDTt", end[2]))
            return true;
    }
    return false;
}

double usage_since(pid_t process, struct usage start)
{
    struct usage now = usage_now(process);
    double wall = now.wall - start.wall;
    return wants_to_run(process) ? CLAMP(now.processor - start.processor, 0, wall) : wall;
}
