#include "tools/program/choose.h"

#include "tools/base/files.h"
#include "tools/program/course.h"
#include "tools/program/inspect.h"
#include "tools/program/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool could_be_lab(const char *name)
{
    return !strpbrk(name, "./");
}

static bool check_file(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return fail(error, "%s: a folder; name the files in it", path);
        return S_ISREG(status.st_mode) || fail(error, "%s: not a regular file", path);
    }
    if (errno == ENOENT && could_be_lab(path))
        return fail(error, "%s: no such lab or file; `framewalk list` names the labs", path);
    return fail(error, "%s: %s", path, g_strerror(errno));
}

static bool add_lab(GPtrArray *programs, const struct lab *lab, int bits,
                    const struct wishes *wishes, GError **error)
{
    struct program *program = programs_append(programs, lab->name, wishes);
    program->is_lab = true;
    program->question = g_strdup(lab->question);
    program->advice = g_strdup(lab->advice);
    for (unsigned i = 0; i < lab->sources->len; i++)
        g_ptr_array_add(program->files, g_strdup(lab->sources->pdata[i]));
    if (!program->input && lab->input_path) {
        program->input = read_file(lab->input_path, INPUT_LIMIT, error);
        if (!program->input)
            return false;
    }
    if (!inspect_ingredients(program, bits, wishes->flags, error))
        return false;
    if (!lab_suits(lab, program->bits))
        complain("the lab %s is written for -m%s", lab->name, lab->sizes);
    return true;
}

static bool add_files(GPtrArray *programs, char *const *paths, const struct wishes *wishes,
                      GError **error)
{
    struct program *program = programs_append(programs, paths[0], wishes);
    for (char *const *path = paths; *path; path++) {
        if (!check_file(*path, error))
            return false;
        g_ptr_array_add(program->files, g_strdup(*path));
    }
    if (!paths[1] && !is_source(paths[0]) && !is_object(paths[0]))
        return inspect_ready_elf(program, wishes->flags, error);
    return inspect_ingredients(program, 32, wishes->flags, error);
}

static bool add_labs(GPtrArray *programs, const GPtrArray *course, char *const *names,
                     const struct wishes *wishes, GError **error)
{
    for (; *names; names++) {
        const struct lab *lab = course_find(course, *names);
        if (!lab)
            return check_file(*names, error) &&
                   fail(error, "%s is a file, and cannot be played together with labs", *names);
        if (g_file_test(lab->name, G_FILE_TEST_IS_REGULAR))
            complain("playing the lab %s; the file of that name is ./%s", lab->name, lab->name);
        if (!add_lab(programs, lab, lab_default_bits(lab), wishes, error))
            return false;
    }
    return true;
}

bool programs_add(GPtrArray *programs, char *const *names, const struct wishes *wishes,
                  GError **error)
{
    for (char *const *name = names; *name; name++) {
        if (!could_be_lab(*name))
            continue;
        g_autoptr(GPtrArray) course = course_load(error);
        if (!course)
            return false;
        if (course_find(course, *name))
            return add_labs(programs, course, names, wishes, error);
    }
    return add_files(programs, names, wishes, error);
}

bool programs_add_course(GPtrArray *programs, int bits, const struct wishes *wishes, GError **error)
{
    g_autoptr(GPtrArray) course = course_load(error);
    if (!course)
        return false;
    for (unsigned i = 0; i < course->len; i++) {
        const struct lab *lab = course->pdata[i];
        if (lab_suits(lab, bits) && !add_lab(programs, lab, bits, wishes, error))
            return false;
    }
    return true;
}
