/* One run of the compiler for each program, into a scratch file. */
#include "tools/base/files.h"
#include "tools/map/build.h"
#include "tools/program/flags.h"
#include "tools/program/program.h"
#include "tools/program/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMPILER_SECONDS 60

/* The linker says this of nearly all homework in assembly, and names only a temporary file. */
#define STACK_NOTE_WARNING "^.*missing \\.note\\.GNU-stack.*\\n(.*NOTE: This behaviour.*\\n)?"

#define LINK_ERRORS_SHOWN 4

#define MATH_FUNCTION                                                                              \
    "(a?(sin|cos|tan)h?|atan2|sqrt|cbrt|pow|exp2?|log(2|10)?|floor|ceil|l*round|trunc|fmod|"       \
    "fmin|fmax|hypot)[fl]?"

/* What GCC took before release 14, or 15. Clang ends with "N errors generated". */
#define OLD_C_FOR_GCC                                                                              \
    "(.*\\[-W(implicit-[a-z-]+|int-conversion|incompatible-pointer-types|return-mismatch)]|"       \
    "too many arguments .*; expected 0|(?s:.*)is a keyword with .*c23)(?!(?s:.*) generated\\.)"

static const struct {
    const char *symptom, *hint;
} hints[] = {
    {"multiple definition of `_start'", "; with its own _start, it needs -nostdlib"},
    {"undefined reference to `main'", "; name the file that has main (in assembly, `.globl main`)"},
    {"undefined reference to `" MATH_FUNCTION "'", "; <math.h> needs -lm"},
    {"bad register name `%r([a-d]x|[sd]i|[sbi]p|[89]|1[0-5])", "; 64-bit assembly needs -m64"},
    {"bits/libc-header-start\\.h|crt1\\.o: No such", "; 32-bit code needs Debian's gcc-multilib"},
    {"error: .*ISO C99 and later do not support implicit", "; if it is old C, add -std=gnu89"},
    {"error: " OLD_C_FOR_GCC, "; if it is old C, add -std=gnu99 -fpermissive"},
    {"File size limit exceeded", "; it would be larger than the limit of 64 MiB"},
};

static const char *hint_for(const char *messages)
{
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
        if (g_regex_match_simple(hints[i].symptom, messages, G_REGEX_RAW, 0))
            return hints[i].hint;
    return "";
}

/* Empty if the linker named none of the usual causes. */
static GString *link_errors(const char *messages)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "(undefined reference to|multiple definition of) `[^'\\n]*'|cannot find (?!entry)[^:\\n]*",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *causes = g_string_new(NULL);
    g_regex_match(pattern, messages, 0, &match);
    for (int shown = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *cause = g_match_info_fetch(match, 0);
        if (strstr(causes->str, cause))
            continue;
        if (shown++ == LINK_ERRORS_SHOWN)
            return g_string_append(causes, ", and more");
        g_string_append_printf(causes, "%s%s", causes->len ? ", " : "", cause);
    }
    return causes;
}

/* "driver.c + sum.s": the program's name alone would blame its first file. */
static GString *name_files(const struct program *program)
{
    GString *names = g_string_new(NULL);
    for (unsigned i = 0; i < program->files->len; i++) {
        g_autofree char *name = g_path_get_basename(program->files->pdata[i]);
        g_string_append_printf(names, "%s%s", i ? " + " : "", name);
    }
    return names;
}

/* Sets `error` and returns false. A compiler's errors are printed as they are. The linker's are
 * boiled down to one line, since it buries its point among the names of temporary files. */
static bool diagnose(const struct program *program, const char *messages, GError **error)
{
    g_autoptr(GString) files = name_files(program);
    bool reached_linker = strstr(messages, "ld returned") || strstr(messages, "linker command");
    g_autoptr(GString) causes = link_errors(reached_linker ? messages : "");
    if (causes->len)
        return fail(error, "%s does not link: %s%s", files->str, causes->str, hint_for(messages));
    fputs(messages, stderr);
    return fail(error, "%s does not %s%s", files->str, reached_linker ? "link" : "compile",
                hint_for(messages));
}

struct compilation {
    struct child *compiler;
    GHashTable *copies; /* from a descriptor of the compiler's to the file that it stands for */
};

/* `timeout` signals all of the compiler's passes, when the time is up and when it is signalled
 * itself. The compiler alone would leave them running. */
static bool add_compiler(struct child *compiler, GError **error)
{
    const char *chosen = g_getenv("CC");
    const char *package = *X86_PREFIX ? "gcc-multilib-x86-64-linux-gnu" : "gcc-multilib";
    bool is_chosen = chosen && *chosen;
    child_add_words(compiler, "timeout %d", COMPILER_SECONDS);
    unsigned first = compiler->words->len;
    return child_add_line(compiler, is_chosen ? chosen : X86_PREFIX "gcc", "CC", error) &&
           check_installed(compiler->words->pdata[first], is_chosen ? NULL : package, error);
}

static bool add_assembly(struct compilation *compilation, char *path, GError **error)
{
    g_autofree char *text = source_for_assembler(path, error);
    int copy = text ? scratch_open(error) : -1;
    if (copy < 0)
        return false;
    int given = child_give(compilation->compiler, copy);
    child_add_words(compilation->compiler, "-x assembler /dev/fd/%d -x none", given);
    g_hash_table_insert(compilation->copies, GINT_TO_POINTER(given), path);
    return write_all(copy, text, strlen(text)) || fail(error, "%s: %s", path, g_strerror(errno));
}

/* Options come after the files, since a library must follow the code that uses it. */
static bool write_command(struct compilation *compilation, const struct program *program,
                          int output, GError **error)
{
    struct child *compiler = compilation->compiler;
    if (!add_compiler(compiler, error))
        return false;
    child_add_words(compiler, "-pipe -o /dev/fd/%d", child_give(compiler, dup(output)));
    if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 && !g_getenv("NO_COLOR"))
        child_add(compiler, "-fdiagnostics-color=always");

    for (unsigned i = 0; i < program->files->len; i++) {
        char *path = program->files->pdata[i];
        if (!g_str_has_suffix(path, ".s"))
            child_add(compiler, path);
        else if (!add_assembly(compilation, path, error))
            return false;
    }
    flags_apply(program->flags, compiler);
    return true;
}

/* A few of the assembler's messages ignore a copy's line marker, and count it as a line. */
static char *read_messages(const struct compilation *compilation, int log)
{
    g_autofree char *raw = scratch_text(log);
    char *messages = replace_all(STACK_NOTE_WARNING, raw, "");
    GHashTableIter next;
    void *fd, *path;
    g_hash_table_iter_init(&next, compilation->copies);
    while (g_hash_table_iter_next(&next, &fd, &path)) {
        g_autofree char *copy = g_strdup_printf("^/dev/fd/%d\\b(:\\d+)?", GPOINTER_TO_INT(fd));
        g_autofree char *before = messages;
        messages = replace_all(copy, before, path);
    }
    return messages;
}

static bool compile(const struct program *program, int output, GError **error)
{
    g_autoptr(Child) compiler = child_new("coreutils");
    compiler->is_compiler = true;
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    struct compilation compilation = {compiler, copies};
    g_auto(descriptor) log = scratch_open(error);
    if (log < 0 || !write_command(&compilation, program, output, error) ||
        !child_start(compiler, log, error))
        return false;

    int status = child_wait(compiler);
    if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_TIMEOUT)
        return fail(error, "%s: the compiler passed the limit of %d seconds", program->name,
                    COMPILER_SECONDS);
    g_autofree char *messages = read_messages(&compilation, log);
    if (status != 0)
        return diagnose(program, messages, error);
    if (!program->is_lab)
        fputs(messages, stderr);
    return true;
}

static bool make_map(struct program *program, const char *elf_path, const char *options,
                     GError **error)
{
    struct map_request request = {elf_path, program->name, options, program->question,
                                  program->advice};
    program->map = map_build(&request, error);
    return program->map != NULL;
}

static bool build(struct program *program, GError **error)
{
    if (program->elf)
        return make_map(program, program->files->pdata[0], NULL, error);

    g_auto(descriptor) output = scratch_open(error);
    if (output < 0 || !compile(program, output, error))
        return false;
    g_autofree char *path = scratch_path(output);
    g_autofree char *name = g_strdup_printf("the compiler's output for %s", program->name);
    program->elf = elf_file_read(path, name, error);
    if (!program->elf)
        return false;
    g_autofree char *options = flags_describe(program->flags);
    return make_map(program, path, options, error);
}

struct job {
    struct program *program;
    GError *error;
};

static void do_job(void *data, G_GNUC_UNUSED void *shared)
{
    struct job *job = data;
    build(job->program, &job->error);
}

bool programs_build(GPtrArray *programs, GError **error)
{
    g_autofree struct job *jobs = g_new0(struct job, programs->len);
    GThreadPool *pool = g_thread_pool_new(do_job, NULL, (int)g_get_num_processors(), FALSE, NULL);
    for (unsigned i = 0; i < programs->len; i++) {
        jobs[i].program = programs->pdata[i];
        g_thread_pool_push(pool, &jobs[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);

    bool built = true;
    for (unsigned i = 0; i < programs->len; i++) {
        if (built && jobs[i].error)
            built = fail(error, "%s", jobs[i].error->message);
        g_clear_error(&jobs[i].error);
    }
    return built;
}
