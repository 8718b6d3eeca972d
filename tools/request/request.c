/* Parsing the command line. Options, compiler options and programs may come in any order. */
#include "tools/request/request.h"

#include "lib/format/options.h"
#include "tools/base/files.h"
#include "tools/program/flags.h"

#include <getopt.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT 30
#define MOST_STEPS      100000000u
#define HIGHEST_STATUS  255
#define SEE_HELP        "; see `framewalk --help`"

enum {
    OPERAND = 1, /* what getopt_long calls a word that is no option */
    OPTION_HELP = 'h',
    OPTION_OUTPUT = 'o',
    OPTION_VERSION = 256,
    OPTION_SHOW,
    OPTION_JSON,
    OPTION_STDIN,
    OPTION_INTEL,
    OPTION_MAX_STEPS,
    OPTION_TIMEOUT,
    OPTION_ERROR_EXITCODE,
    OPTION_HTML,
    OPTION_SVG,
    OPTION_AT,
    OPTION_NO_INTRO,
    OPTION_WINDOW,
    OPTION_LOG,
    OPTION_COUNT,
};

static const struct option long_options[] = {
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"output", required_argument, NULL, OPTION_OUTPUT},
    {"show", required_argument, NULL, OPTION_SHOW},
    {"json", no_argument, NULL, OPTION_JSON},
    {"stdin", required_argument, NULL, OPTION_STDIN},
    {"intel", no_argument, NULL, OPTION_INTEL},
    {"max-steps", required_argument, NULL, OPTION_MAX_STEPS},
    {"timeout", required_argument, NULL, OPTION_TIMEOUT},
    {"error-exitcode", required_argument, NULL, OPTION_ERROR_EXITCODE},
    {"html", required_argument, NULL, OPTION_HTML},
    {"svg", required_argument, NULL, OPTION_SVG},
    {"at", required_argument, NULL, OPTION_AT},
    {"no-intro", no_argument, NULL, OPTION_NO_INTRO},
    {"window", no_argument, NULL, OPTION_WINDOW},
    {"log", no_argument, NULL, OPTION_LOG},
    {0},
};

static const char *const command_names[] = {
    [COMMAND_HELP] = "help", [COMMAND_VERSION] = "--version", [COMMAND_LIST] = "list",
    [COMMAND_RUN] = "run",   [COMMAND_STEP] = "step",         [COMMAND_ISO] = "iso",
};

static bool applies(int option, enum command command)
{
    enum { RUN = 1 << COMMAND_RUN, STEP = 1 << COMMAND_STEP, ISO = 1 << COMMAND_ISO };
    static const uint8_t only_for[OPTION_COUNT] = {
        [OPTION_JSON] = RUN,    [OPTION_ERROR_EXITCODE] = RUN, [OPTION_HTML] = RUN,
        [OPTION_SVG] = RUN,     [OPTION_SHOW] = RUN | ISO,     [OPTION_TIMEOUT] = RUN | STEP,
        [OPTION_WINDOW] = STEP, [OPTION_OUTPUT] = ISO,         [OPTION_LOG] = ISO};
    if (only_for[option])
        return only_for[option] >> command & 1;
    return command != COMMAND_LIST || option == OPTION_HELP || option == OPTION_VERSION;
}

static bool take_count(const char *name, unsigned highest, unsigned *count, GError **error)
{
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(optarg, 10, 1, highest, &value, NULL))
        return fail(error, "%s takes a number from 1 to %u, not '%s'", name, highest, optarg);
    *count = value;
    return true;
}

static bool take_timeout(struct request *request, GError **error)
{
    char *end = NULL;
    request->timeout = g_ascii_strtod(optarg, &end);
    return (*end == '\0' && request->timeout > 0) ||
           fail(error, "--timeout takes a number of seconds above 0, not '%s'", optarg);
}

static bool take_show(struct request *request, GError **error)
{
    request->show = optarg;
    return g_strv_contains((const char *[]){"frames", "steps", "summary", NULL}, optarg) ||
           fail(error, "--show takes frames, steps or summary, not '%s'", optarg);
}

static bool take_input(struct request *request, GError **error)
{
    g_bytes_unref(request->wishes.input);
    if (g_strcmp0(optarg, "-") == 0)
        request->wishes.input = read_stream(STDIN_FILENO, "standard input", INPUT_LIMIT, error);
    else
        request->wishes.input = read_file(optarg, INPUT_LIMIT, error);
    return request->wishes.input != NULL;
}

/* Returns false only for a bad value. */
static bool take_option(struct request *request, int option, GError **error)
{
    // clang-format off
    switch (option) {
    case OPERAND:          g_ptr_array_add(request->names, optarg); break;
    case OPTION_HELP:      request->command = COMMAND_HELP; break;
    case OPTION_VERSION:   request->command = COMMAND_VERSION; break;
    case OPTION_OUTPUT:    request->output_path = optarg; break;
    case OPTION_HTML:      request->html_path = optarg; break;
    case OPTION_SVG:       request->svg_path = optarg; break;
    case OPTION_AT:        request->wishes.at = optarg; break;
    case OPTION_JSON:      request->json = true; break;
    case OPTION_INTEL:     request->intel = true; break;
    case OPTION_NO_INTRO:  request->no_intro = true; break;
    case OPTION_WINDOW:    request->window = true; break;
    case OPTION_LOG:       request->log = true; break;
    case OPTION_SHOW:      return take_show(request, error);
    case OPTION_STDIN:     return take_input(request, error);
    case OPTION_TIMEOUT:   return take_timeout(request, error);
    case OPTION_MAX_STEPS: return take_count("--max-steps", MOST_STEPS, &request->max_steps, error);
    case OPTION_ERROR_EXITCODE:
        return take_count("--error-exitcode", HIGHEST_STATUS, &request->error_exitcode, error);
    }
    // clang-format on
    return true;
}

/* Whether `word` is exactly one of the long options, with `dashes` before it. getopt_long would
 * also take a part of one, and so read --st=c99 as --stdin. */
static bool is_long_option(const char *word, const char *dashes)
{
    if (!g_str_has_prefix(word, dashes))
        return false;
    g_autofree char *name = g_strndup(word + strlen(dashes), strcspn(word, "=") - strlen(dashes));
    for (const struct option *option = long_options; option->name; option++)
        if (strcmp(name, option->name) == 0)
            return true;
    return false;
}

static bool take_word(struct request *request, int argc, char **argv, GError **error)
{
    const char *word = argv[optind];
    if (is_long_option(word, "-"))
        return fail(error, "unknown option '%s'; did you mean '-%s'?", word, word);

    /* Compiler options are whole words after one dash, which getopt would take apart. */
    int taken = flags_take(request->wishes.flags, &argv[optind], error);
    if (taken) {
        optind += taken;
        return taken > 0;
    }
    int option = getopt_long(argc, argv, "-:ho:", long_options, NULL);
    bool is_shortened = g_str_has_prefix(word, "--") && !is_long_option(word, "--");
    bool is_cluster = option == OPTION_HELP && argv[optind] == word; /* such as -hello */
    if (option == '?' || is_shortened || is_cluster)
        return fail(error, "unknown option '%s'" SEE_HELP, word);
    if (!applies(option == ':' ? optopt : option, request->command))
        return fail(error, "`framewalk %s` does not take '%s'" SEE_HELP,
                    command_names[request->command], word);
    if (option == ':' || (optarg && !*optarg && option != OPERAND))
        return fail(error, "%s needs a value" SEE_HELP, word);
    return take_option(request, option, error);
}

static bool take_command(struct request *request, const char *word, GError **error)
{
    if (!word)
        return fail(error, "which command: list, run, step or iso? See `framewalk --help`");
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        word = command_names[COMMAND_HELP];
    for (size_t i = 0; i < G_N_ELEMENTS(command_names); i++) {
        if (strcmp(word, command_names[i]) == 0) {
            request->command = i;
            return true;
        }
    }
    if (word[0] == '-')
        return fail(error, "'%s' must follow a command: list, run, step or iso" SEE_HELP, word);
    return fail(error, "unknown command '%s'; did you mean `framewalk run %s`?", word, word);
}

bool request_parse(struct request *request, int argc, char **argv, GError **error)
{
    *request = (struct request){
        .names = g_ptr_array_new_null_terminated(1, NULL, TRUE),
        .wishes.flags = g_ptr_array_new_with_free_func(g_free),
        .wishes.arguments = &argv[argc],
        .max_steps = DEFAULT_MAX_STEPS,
        .timeout = DEFAULT_TIMEOUT,
    };
    if (!take_command(request, argv[1], error))
        return false;
    for (optind = 2; optind < argc && request->command >= COMMAND_LIST;) {
        if (strcmp(argv[optind], "--") == 0) {
            request->wishes.arguments = &argv[optind + 1];
            break;
        }
        if (!take_word(request, argc, argv, error))
            return false;
    }
    if (request->command == COMMAND_RUN && request->names->len == 0)
        return fail(error, "run what? Name a source file, an ELF or a lab from `framewalk list`");
    if (request->command == COMMAND_ISO && !request->output_path)
        return fail(error, "`framewalk iso` needs -o FILE, the image to write");
    return true;
}

void request_clear(struct request *request)
{
    g_ptr_array_unref(request->names);
    g_ptr_array_unref(request->wishes.flags);
    g_bytes_unref(request->wishes.input);
}

GString *request_kernel_options(const struct request *request)
{
    GString *options = g_string_new(NULL);
    g_string_printf(options, "max-steps=%u", request->max_steps);
    if (request->show)
        g_string_append_printf(options, " show=%s", request->show);
    if (request->intel)
        g_string_append(options, " intel");
    if (request->no_intro)
        g_string_append(options, " no-intro");
    return options;
}
