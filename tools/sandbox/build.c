#define _GNU_SOURCE /* clearenv */
#include "tools/sandbox/build.h"

#include "tools/base/child.h"
#include "tools/base/files.h"
#include "tools/sandbox/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define LINK_MAP     ".link-map"
#define ANSWER       "(ayaysb)" /* the ELF, the map, the link map, has_nasm */
#define BUILD_FOLDER "(?m)(?<=^|[ :])/[^ :\\n]*/framewalk-\\w{6}/" /* the linker names it */

struct order {
    const GPtrArray *ingredients;
    const struct wishes *wishes;
    const char *folder;
};

static void ingredient_free(void *data)
{
    struct ingredient *ingredient = data;
    g_free(ingredient->name);
    g_bytes_unref(ingredient->contents);
    g_free(ingredient);
}

GPtrArray *ingredients_new(void)
{
    return g_ptr_array_new_with_free_func(ingredient_free);
}

struct ingredient *ingredients_add(GPtrArray *ingredients, const char *name, GBytes *contents,
                                   bool is_built)
{
    struct ingredient *added = g_new(struct ingredient, 1);
    *added = (struct ingredient){g_strdup(name), g_bytes_ref(contents), .is_built = is_built};
    g_ptr_array_add(ingredients, added);
    return added;
}

void built_free(struct built *built)
{
    g_free(built->messages);
    g_bytes_unref(built->elf);
    g_bytes_unref(built->map);
    g_free(built->link_map);
    g_free(built);
}

/* NASM can read variables, and those of a CI job hold its secrets. */
static void forget_environment(void)
{
    g_autofree char *path = g_strdup(g_getenv("PATH") ?: "/usr/bin:/bin");
    g_autofree char *compiler = g_strdup(g_getenv("CC") ?: "");
    clearenv();
    g_setenv("PATH", path, TRUE);
    g_setenv("CC", compiler, TRUE);
    g_setenv("TMPDIR", ".", TRUE);
    g_setenv("CCACHE_DISABLE", "1", TRUE);
}

static bool lay_down(const GPtrArray *ingredients, unsigned index, GError **error)
{
    const struct ingredient *file = ingredients->pdata[index];
    g_autofree char *folder = g_path_get_dirname(file->name);
    g_mkdir_with_parents(folder, S_IRWXU);
    for (unsigned i = 0; i < index; i++) {
        const struct ingredient *other = ingredients->pdata[i];
        if (other->contents == file->contents && link(other->name, file->name) == 0)
            return true;
    }
    size_t size = 0;
    const void *bytes = g_bytes_get_data(file->contents, &size);
    g_auto(descriptor) fd = open(file->name, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    return (fd >= 0 && write_all(fd, bytes, size)) ||
           fail(error, "cannot copy %s: %s", file->name, g_strerror(errno));
}

/* With -I., a submission's assert.h would be taken for the system's. A kernel has none to lose. */
static void put_system_first(GPtrArray *flags, const GPtrArray *names)
{
    for (unsigned i = 0; i < names->len; i++)
        if (file_kind(names->pdata[i]) == FILE_SCRIPT)
            return;
    for (unsigned i = 0, count = flags->len; i < count; i++) {
        g_autofree char *flag = g_strdup(flags->pdata[i]);
        if (g_str_has_prefix(flag, "-I") && flag[2] != '/') {
            g_free(flags->pdata[i]);
            flags->pdata[i] = g_strconcat("-iquote", flag + 2, NULL);
            g_ptr_array_add(flags, g_strconcat("-idirafter", flag + 2, NULL));
        }
    }
}

static GVariant *pack(GBytes *bytes)
{
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
}

static bool answer_with(GBytes *elf, GBytes *map, const char *link_map, bool has_nasm,
                        GError **error)
{
    return task_answer(g_variant_new("(@ay@aysb)", pack(elf), pack(map), link_map, has_nasm),
                       error);
}

static bool build_confined(const void *data, GError **error)
{
    const struct order *order = data;
    if (!confine_build(order->folder, error))
        return false;
    if (chdir(order->folder) != 0)
        return fail(error, "%s: %s", order->folder, g_strerror(errno));
    forget_environment();
    limit_resources();

    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (unsigned i = 0; i < order->ingredients->len; i++) {
        struct ingredient *file = order->ingredients->pdata[i];
        if (!lay_down(order->ingredients, i, error))
            return false;
        if (file->is_built)
            g_ptr_array_add(names, file->name);
    }
    if (!names->len)
        return fail(error, "there is no source file to build");
    struct wishes wishes = *order->wishes;
    wishes.is_confined = true;
    put_system_first(wishes.flags, names);
    g_ptr_array_add(wishes.flags, g_strdup("-iquote."));
    g_ptr_array_add(wishes.flags, g_strdup("-Wl,--cref,-Map=" LINK_MAP));
    g_autoptr(GPtrArray) programs = programs_new();
    if (!programs_add(programs, (char **)names->pdata, &wishes, error) ||
        !programs_build(programs, error))
        return false;

    const struct program *program = programs->pdata[0];
    g_autoptr(GBytes) link_map = read_file(LINK_MAP, ELF_LIMIT, error);
    if (!link_map)
        return false;
    g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(link_map, NULL), -1);
    return answer_with(program->elf->bytes, program->map, text, program->is_intel, error);
}

/* A copy, and so aligned as a map must be. */
static GBytes *unpack(GVariant *answer, unsigned index)
{
    g_autoptr(GVariant) part = g_variant_get_child_value(answer, index);
    return g_bytes_new(g_variant_get_data(part), g_variant_get_size(part));
}

static struct built *collect(const struct task *task)
{
    struct built *built = g_new0(struct built, 1);
    g_autofree char *messages = task_messages(task);
    built->messages = replace_all(BUILD_FOLDER, messages, "");
    g_autoptr(GVariant) answer = answer_read(task->answers, &(off_t){0}, ANSWER);
    if (answer) {
        gboolean has_nasm = FALSE;
        g_variant_get(answer, ANSWER, NULL, NULL, &built->link_map, &has_nasm);
        built->elf = unpack(answer, 0);
        built->map = unpack(answer, 1);
        built->has_nasm = has_nasm;
    }
    return built;
}

struct built *sandbox_build(const GPtrArray *ingredients, const struct wishes *wishes,
                            GError **error)
{
    g_autofree char *folder = temporary_name();
    struct built *built = NULL;
    tasks_begin();
    if (g_mkdtemp(folder)) {
        g_auto(Task) task = {0};
        if (task_run(&task, build_confined, &(struct order){ingredients, wishes, folder}, error))
            built = collect(&task);
        remove_tree(folder);
    } else {
        fail(error, "cannot make a temporary folder: %s; " TMPDIR_ADVICE, g_strerror(errno));
    }
    tasks_end();
    return built;
}

/* This task is not confined, and so can remove the folder. */
static bool build_aside(const void *data, GError **error)
{
    const struct order *order = data;
    g_autoptr(Built) built = sandbox_build(order->ingredients, order->wishes, error);
    if (!built)
        return false;
    fputs(built->messages, stderr);
    return !built->elf ||
           answer_with(built->elf, built->map, built->link_map, built->has_nasm, error);
}

bool sandbox_build_start(struct task *task, const GPtrArray *ingredients,
                         const struct wishes *wishes, GError **error)
{
    return task_start(task, build_aside, &(struct order){ingredients, wishes, NULL}, error);
}

struct built *sandbox_build_finish(struct task *task)
{
    waitpid(task->pid, &task->status, 0);
    task->pid = 0;
    return collect(task);
}
