#include "tools/output/explain.h"

#include "lib/explain/findings/coverage.h"
#include "lib/views/report.h"
#include "tools/base/files.h"
#include "tools/base/limits.h"
#include "tools/output/load.h"
#include "tools/output/page.h"
#include "tools/output/withhold.h"

#include <errno.h>
#include <unistd.h>

/* The log may have gigabytes still to come, and lib/ has no way to stop half way. */
static void write_log(const char *bytes, size_t size)
{
    if (write_all(STDOUT_FILENO, bytes, size))
        return;
    complain("cannot write the log: %s", g_strerror(errno));
    exit(STATUS_FAILURE);
}

static GString *picture;

static void add_to_picture(const char *bytes, size_t size)
{
    g_string_append_len(picture, bytes, (gssize)size);
}

static bool write_diagram(const struct recording *recording, const struct explanation *wanted,
                          uint32_t chosen, GError **error)
{
    struct focus focus = report_focus(recording, chosen, wanted->lab_moment);
    g_autoptr(GString) contents = picture = g_string_new(NULL);
    TEXT(out, 4096);
    out->drain = add_to_picture;
    svg_draw(out, recording, &focus, wanted->options->intel, wanted->is_slide, wanted->is_blank);
    text_flush(out);
    return save_file(wanted->svg_path, contents->str, contents->len, error);
}

/* A page is handed to others, and a folder's name often has its owner's in it. */
static GBytes *without_folders(const struct map *map, GBytes *file)
{
    size_t size = g_bytes_get_size(file);
    char *copy = g_memdup2(g_bytes_get_data(file, NULL), size);
    for (uint32_t i = 0; i < map_count(map, MAP_FILES); i++) {
        char *folder = copy + map->header->tables[MAP_STRINGS].first + map->files[i].folder;
        memset(folder, 0, strlen(folder));
    }
    return g_bytes_new_take(copy, size);
}

static bool write_page(struct recording *recording, const struct explanation *wanted,
                       uint32_t chosen, GError **error)
{
    struct focus focus = report_focus(recording, chosen, wanted->lab_moment);
    g_autoptr(GString) excerpt = picture = g_string_new(NULL);
    if (!excerpt_without_secrets(recording, page_steps(recording, chosen), add_to_picture))
        return fail(error, "%s was not written: there is too little memory; " MEMORY_ADVICE,
                    wanted->html_path);
    g_autoptr(GString) run = picture = g_string_new(NULL);
    TEXT(out, 4096);
    out->drain = add_to_picture;
    page_describe(out, recording, chosen, &focus, wanted->options->intel);
    text_flush(out);
    g_autoptr(GBytes) map = without_folders(&recording->map, wanted->map);
    g_autoptr(GString) page = page_make(WORD_BITS, run, map, excerpt, error);
    return page && save_file(wanted->html_path, page->str, page->len, error);
}

static bool explain(struct recording *recording, const struct explanation *wanted, GError **error)
{
    struct bytes at = {(const uint8_t *)wanted->at, wanted->at ? strlen(wanted->at) : 0};
    uint32_t chosen;
    TEXT(no_moment, 400);
    if (!report_moment(recording, at, &chosen, no_moment))
        return fail(error, "%s", no_moment->string);
    static char buffer[64 * 1024];
    struct text log = {buffer, 0, sizeof buffer, write_log, 0};
    if (wanted->options->explain == EXPLAIN_IN_HOST) {
        text_add(&log, wanted->follows && wanted->options->view == VIEW_LOG ? "\n" : "");
        report_run(&log, recording, wanted->options, chosen);
    }
    const char *path = wanted->svg_path ? wanted->svg_path : wanted->html_path;
    if (path && (!recording->states.count || !recording->calls.count))
        return fail(error, "%s was not written: no step of the program was recorded", path);
    return (!wanted->svg_path || write_diagram(recording, wanted, chosen, error)) &&
           (!wanted->html_path || write_page(recording, wanted, chosen, error));
}

/* Whoever asks for --error-exitcode takes status 0 to mean that the run was clean. */
static int exit_status(const struct recording *recording, const struct explanation *wanted,
                       GError **error)
{
    int status = report_status(recording, wanted->options);
    const char *name = map_string(&recording->map, recording->map.header->name);
    bool is_verdict = wanted->options->error_exitcode && recording->findings.count;
    if (!is_verdict && load_is_short_of_memory()) {
        fail(error, "%s needs more memory than there is; " MEMORY_ADVICE, name);
        return -1;
    }
    unsigned reasons = unchecked_reasons(recording) & ~UNCHECKED_OPTIMIZED;
    bool is_at_limit =
        recording->cut == CUT_BY_STEP_LIMIT && recording->checked == recording->steps;
    if (is_at_limit && wanted->accepts_limit)
        reasons &= ~UNCHECKED_REST;
    if (status || !reasons || !wanted->options->error_exitcode)
        return status;
    TEXT(why, 100);
    unchecked_message(why, recording, reasons);
    fail(error, "%s is unchecked: %s%s", name, why->string,
         !(reasons & UNCHECKED_REST) ? "; take that out of the source, or accept it with -g0"
         : is_at_limit               ? "; give --max-steps, to raise that limit or to accept it"
                                     : "");
    return -1;
}

int SIZED(explain)(const struct explanation *wanted, struct bytes *parcels, GError **error)
{
    struct recording *recording = load_recording(wanted->map, parcels, wanted->time, error);
    return recording && explain(recording, wanted, error) ? exit_status(recording, wanted, error)
                                                          : -1;
}
