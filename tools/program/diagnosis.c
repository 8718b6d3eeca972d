/* A compiler's errors are shown as they are. The linker's are boiled down to one line, since it
 * buries its point among the names of temporary files. */
#include "tools/program/diagnosis.h"

#include <stdio.h>
#include <string.h>

#define LINK_ERRORS_SHOWN 4

#define MATH_FUNCTION                                                                              \
    "(a?(sin|cos|tan)h?|atan2|sqrt|cbrt|pow|exp2?|log(2|10)?|floor|ceil|l*round|trunc|fmod|"       \
    "fmin|fmax|hypot)[fl]?"

static const struct {
    const char *symptom, *hint;
} hints[] = {
    {"multiple definition of `_start'", "; with its own _start, it needs -nostdlib"},
    {"undefined reference to `main'", "; name the file that has main (in assembly, `.globl main`)"},
    {"undefined reference to `" MATH_FUNCTION "'", "; <math.h> needs -lm"},
    {"bad register name `%r([a-d]x|[sd]i|[sbi]p|[89]|1[0-5])", "; 64-bit assembly needs -m64"},
    {"bits/libc-header-start\\.h|crt1\\.o: No such", "; 32-bit code needs Debian's gcc-multilib"},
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

bool diagnose(const struct program *program, const char *messages, GError **error)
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
