/* What follows from a request, once it is parsed. */
#include "tools/request/request.h"

#include "tools/base/files.h"
#include "tools/program/flags.h"
#include "tools/program/given_files.h"

/* `--svg swap.S swap.c`, with the picture's name forgotten, must not cost the user a source. */
bool request_reads(const struct request *request, const char *path)
{
    bool reads = file_kind(path) != FILE_OTHER || is_header(path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return reads;
    for (char **name = (char **)request->names->pdata; *name; name++)
        reads |= is_same_file(*name, path);
    for (unsigned i = 0; i < request->wishes.given_files->len; i++) {
        const struct given_file *file = request->wishes.given_files->pdata[i];
        reads |= is_same_file(file->origin, path);
    }
    const char *script = flags_script(request->wishes.flags);
    reads |= script && is_same_file(script, path);
    return reads || is_same_file(request->input_path ?: "/dev/stdin", path);
}

GString *request_kernel_options(const struct request *request, struct program *const *programs,
                                unsigned count)
{
    bool is_all_intel = true;
    for (unsigned i = 0; i < count; i++)
        is_all_intel &= programs[i]->is_intel;
    GString *options = g_string_new(NULL);
    g_string_printf(options, "max-steps=%u", request->max_steps);
    if (request->show || request->beside)
        g_string_append_printf(options, " show=%s", request->show ?: "summary");
    if (request->intel || is_all_intel)
        g_string_append(options, " intel");
    if (request->no_intro)
        g_string_append(options, " no-intro");
    return options;
}
