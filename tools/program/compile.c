/* One run of the compiler for each program, into a scratch file. NASM runs before it. */
#include "tools/base/files.h"
#include "tools/map/build.h"
#include "tools/program/compilation.h"
#include "tools/program/diagnosis.h"
#include "tools/program/dialect.h"
#include "tools/program/flags.h"

#include <errno.h>
#include <glib-unix.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* For a program with its own _start. One that calls no library gets no dynamic loader either. */
#define WITHOUT_STARTUP "-nostartfiles -Wl,--as-needed"

/* Only GCC writes the dump that the map takes its facts from. It would empty a file for each
 * source, so it gets a pipe. */
static bool ask_for_dump(struct compilation *compilation, GError **error)
{
    const char *chosen = g_getenv("CC");
    g_autofree char *path = chosen ? g_find_program_in_path(chosen) : NULL;
    g_autofree char *real = path ? realpath(path, NULL) : NULL;
    g_autofree char *names = g_strjoin(" ", chosen && *chosen ? chosen : "gcc", real, NULL);
    int ends[2];
    if (!g_regex_match_simple("\\bg(cc|\\+\\+)[-\\d.]*( |$)", names, G_REGEX_RAW, 0))
        return true;
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return false;
    compilation->dump_pipe = ends[0];
    child_add_words(compilation->compiler, "-fdump-tree-optimized-lineno=/dev/fd/%d",
                    child_give(compilation->compiler, ends[1]));
    return true;
}

/* Library code on a page with own code must be stepped, so the standard library's templates get
 * pages of their own. Without the last option, its classes may be described without a size. */
static bool add_cpp_options(struct child *compiler, bool has_library, GError **error)
{
    if (!has_library) {
        child_add_words(compiler, "-fno-exceptions -fno-rtti -fno-threadsafe-statics");
        return true;
    }
    static const char script[] =
        "SECTIONS { .text.library ALIGN(4096) : { *(.text._ZSt* .text._ZNS[at]* .text._ZNKSt* "
        ".text._ZN9__gnu_cxx* .text._ZNK9__gnu_cxx* .text._Zn??Pv) } } INSERT AFTER .text;";
    int file = scratch_open(error);
    if (file < 0)
        return false;
    child_add_words(compiler, "-ffunction-sections -Wl,-T,/dev/fd/%d", child_give(compiler, file));
    const char *chosen = g_getenv("CC");
    bool is_clang = chosen && strstr(chosen, "clang");
    child_add(compiler, is_clang ? "-fstandalone-debug" : "-femit-class-debug-always");
    return write_all(file, script, strlen(script)) ||
           fail(error, "cannot write a linker script: %s", g_strerror(errno));
}

static bool assemble_with_nasm(const struct program *program, char *path, int output,
                               GError **error)
{
    g_auto(Compilation) compilation = compilation_new(program);
    if (!compilation_add_nasm(&compilation, program, path, program->bits, output, error))
        return false;
    int status = 0;
    g_autofree char *messages = compilation_run(&compilation, program, &status, error);
    if (!messages || status != 0)
        return messages && diagnose(program, messages, error);
    fputs(messages, stderr);
    return true;
}

/* `objects` has a descriptor for each of the program's files: NASM's output, or -1. */
static bool run_nasm(const struct program *program, GArray *objects, GError **error)
{
    for (unsigned i = 0; i < program->files->len; i++) {
        char *path = program->files->pdata[i];
        bool is_nasm = program_file_kind(program, path) == FILE_NASM;
        int object = is_nasm ? scratch_open(error) : -1;
        g_array_append_val(objects, object);
        if (is_nasm && (object < 0 || !assemble_with_nasm(program, path, object, error)))
            return false;
    }
    return true;
}

/* In a group, they may come in any order. */
static void add_archives(struct child *compiler, const struct program *program)
{
    child_add(compiler, "-Wl,--start-group");
    for (unsigned i = 0; i < program->files->len; i++)
        if (file_kind(program->files->pdata[i]) == FILE_ARCHIVE)
            child_add(compiler, program->files->pdata[i]);
    child_add(compiler, "-Wl,--end-group");
}

/* Archives and options come after the files, since a library must follow the code that uses it. */
static bool write_command(struct compilation *compilation, const struct program *program,
                          const GArray *objects, int output, GError **error)
{
    struct child *compiler = compilation->compiler;
    if (!compilation_add_compiler(compilation, error) || !ask_for_dump(compilation, error))
        return false;
    if (!program->wishes->is_confined)
        child_add(compiler, "-pipe");
    child_add_words(compiler, "-o /dev/fd/%d", child_give(compiler, dup(output)));
    if (compilation_has_colours())
        child_add(compiler, "-fdiagnostics-color=always");

    for (unsigned i = 0; i < program->files->len; i++) {
        char *path = program->files->pdata[i];
        enum file_kind kind = program_file_kind(program, path);
        if (kind == FILE_NASM)
            child_add_words(compiler, "/dev/fd/%d",
                            child_give(compiler, dup(g_array_index(objects, int, i))));
        else if (kind != FILE_ARCHIVE && !compilation_add_file(compilation, path, kind, error))
            return false;
    }
    if (program_has(program, FILE_ARCHIVE))
        add_archives(compiler, program);
    bool has_library = !flags_are_freestanding(program->flags);
    if (program_has(program, FILE_CPP) && !add_cpp_options(compiler, has_library, error))
        return false;
    flags_apply(program->flags, compiler);
    if (program_has(program, FILE_CPP) && has_library)
        child_add_words(compiler, "-lstdc++ -lm");
    return true;
}

/* The options with which a build that failed is worth another try, or NULL. */
static char *remedy_for(const struct child *compiler, const char *messages)
{
    if (strstr(messages, "multiple definition of `_start'"))
        return g_strdup(WITHOUT_STARTUP);
    return flags_leniency(compiler, messages);
}

/* What the compiler has said of a program that it built. Either may be NULL. */
struct remarks {
    GBytes *dump;
    char *messages;
};

static void remarks_clear(struct remarks *remarks)
{
    g_bytes_unref(remarks->dump);
    g_free(remarks->messages);
}

/* `remedies` are the options that earlier tries called for, each after a space. */
static bool compile(const struct program *program, const GArray *objects, const char *remedies,
                    int output, struct remarks *remarks, GError **error)
{
    g_auto(Compilation) compilation = compilation_new(program);
    if (!write_command(&compilation, program, objects, output, error))
        return false;
    if (*remedies)
        child_add_words(compilation.compiler, "%s", remedies + 1);
    int status = 0;
    g_autofree char *messages = compilation_run(&compilation, program, &status, error);
    if (!messages)
        return false;
    if (status == 0) {
        fputs(program->is_lab ? "" : messages, stderr);
        *remarks = (struct remarks){g_steal_pointer(&compilation.dump), g_steal_pointer(&messages)};
        return true;
    }
    g_autofree char *remedy = remedy_for(compilation.compiler, messages);
    if (!remedy || strstr(remedies, remedy))
        return diagnose(program, messages, error);
    g_autofree char *more = g_strjoin(" ", remedies, remedy, NULL);
    return compile(program, objects, more, output, remarks, error);
}

static enum debug_info debug_info_of(const struct program *program)
{
    if (!program->flags || flags_drop_debug_info(program->wishes->flags))
        return DEBUG_INFO_UNKNOWN;
    if (flags_drop_debug_info(program->flags))
        return DEBUG_INFO_DROPPED;
    bool is_all_built_here = !program_has(program, FILE_OBJECT) &&
                             !program_has(program, FILE_ARCHIVE) &&
                             !flags_name_folders(program->flags);
    return is_all_built_here ? DEBUG_INFO_ASKED_FOR : DEBUG_INFO_UNKNOWN;
}

static bool make_map(struct program *program, const char *elf_path, const char *options,
                     struct remarks remarks, GError **error)
{
    struct map_request request = {elf_path,
                                  program->name,
                                  options,
                                  program->question,
                                  program->advice,
                                  program->wishes->ignored,
                                  remarks.dump ? g_bytes_get_data(remarks.dump, NULL) : NULL,
                                  program_is_kernel(program) ? program->elf->multiboot->linked_entry
                                                             : 0,
                                  program->wishes->only,
                                  debug_info_of(program),
                                  remarks.messages,
                                  program->on_draft.call,
                                  program->on_draft.data};
    program->map = map_build(&request, error);
    return program->map != NULL;
}

static bool build(struct program *program, GError **error)
{
    if (program->elf)
        return make_map(program, program->files->pdata[0], NULL, (struct remarks){0}, error);

    g_auto(descriptor) output = scratch_open(error);
    g_autoptr(GArray) objects = descriptors_new();
    __attribute__((cleanup(remarks_clear))) struct remarks remarks = {0};
    if (output < 0 || !run_nasm(program, objects, error) ||
        !compile(program, objects, "", output, &remarks, error))
        return false;
    g_autofree char *path = scratch_path(output);
    g_autofree char *name = g_strdup_printf("what was built from %s", program->name);
    program->elf = elf_file_read(path, name, error);
    if (!program->elf)
        return false;
    g_autofree char *options = flags_describe(program->flags);
    return make_map(program, path, options, remarks, error);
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
    if (!dialects_settle(programs, error))
        return false;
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
