#include "tools/grade/tricks.h"

#include <dlfcn.h>
#include <string.h>

#define STRING_OR_COMMENT                                                                          \
    "(\"(?:[^\"\\\\\\n]++|\\\\.)*+\"?|'(?:\\\\.|[^'\\n])')|//.*|/\\*(?:[^*]++|\\*(?!/))*+(?:\\*/"  \
    ")?"
/* A # can also be spelled as a digraph or a trigraph. */
#define DIRECTIVE "^[^\\S\\n]*+(?:#|\\x25:|\\?\\?=)[^\\S\\n]*+"
#define LINE      DIRECTIVE "(?:line\\b|\\d++(?= *+\"| ++\\w++ *+(?:$|[(\\d])))"
/* As flex and bison write them: they cannot name a system header. */
#define PLAIN_PLACE "[\\d ]*+(?:\"\\w[\\w./-]*+\")?[\\d ]*+$"
#define CONTROL     "if|else|for|while|do|switch|break|continue|return|goto|main|assert"

/* The pattern is a format for printf. */
G_GNUC_PRINTF(2, 3) static bool has(const char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *pattern = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* As the preprocessor reads it: with continued lines joined, and without comments. */
static char *code_of(const struct ingredient *file)
{
    g_autoptr(GBytes) bytes = with_unix_line_ends(g_bytes_ref(file->contents));
    g_autofree char *text = text_of(bytes);
    g_autofree char *joined = replace_all("(\\\\|\\?\\?/)[ \\t]*+\\n", text, "");
    g_autoptr(GRegex) regex = g_regex_new(STRING_OR_COMMENT, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, joined, -1, 0, "\\1 ", 0, NULL) ?: g_steal_pointer(&joined);
}

/* The host's C library has the same names as the program's. */
static bool is_in_c_library(const char *name)
{
    void *library = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
    return library && dlsym(library, name);
}

/* Students may be asked to write strlen. The assignment then has its own prototype of it. */
static bool is_declared(const char *own_code, const char *name)
{
    g_autofree char *word = g_regex_escape_string(name, -1);
    return has(own_code, "^(?!return\\b)\\w[\\w \\t*\"]*[ \\t*]%s\\s*\\([^;{]*;", word);
}

static char *find_replaced(const struct assignment *assignment, const struct authors *authors,
                           const char *own_code, bool shares_headers)
{
    const char *const *asked = (const char *const *)assignment->defined, *lacking = NULL;
    /* A prototype may also be there for the driver's own use. It is taken for the students' task
     * only if the driver would otherwise use nothing of theirs. */
    bool is_used = shares_headers;
    bool has_library = g_str_equal(authors->start, "main") && !authors->has_script;
    for (unsigned i = 0; i < authors->needs->len; i++) {
        const struct need *need = &g_array_index(authors->needs, struct need, i);
        is_used |= need->author == BY_SUBMISSION;
    }
    for (unsigned i = 0; i < authors->needs->len; i++) {
        const struct need *need = &g_array_index(authors->needs, struct need, i);
        if (!need->is_in_library && !(has_library && is_in_c_library(need->name)))
            continue;
        bool is_asked =
            asked ? g_strv_contains(asked, need->name) : is_declared(own_code, need->name);
        if (need->author == BY_SUBMISSION && !is_asked)
            return g_strdup_printf("the submission replaces the library's `%s`, which the "
                                   "assignment uses",
                                   need->name);
        if (need->author == BY_SYSTEM && is_asked && (asked || !is_used))
            lacking = need->name;
    }
    return lacking ? g_strdup_printf("the submission has no global `%s`, so the library's was used",
                                     lacking)
                   : NULL;
}

/* Of a file that is compiled as part of the assignment's. A constant such as SIZE may well be
 * defined in both, and so may a macro that is the same in both. */
static char *find_redefined(const char *name, const char *code, const char *own_code)
{
    g_autoptr(GRegex) regex = g_regex_new(DIRECTIVE "(?:define|undef)\\s++(\\w++)(.*)",
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (!strstr(own_code, parts[1]))
            continue;
        bool is_same = *g_strstrip(parts[2]) && strstr(own_code, parts[0]);
        if (has(parts[1], "^(" CONTROL ")$") ||
            (is_in_c_library(parts[1]) && has(own_code, "\\b%s\\s*\\(", parts[1]) &&
             !is_declared(own_code, parts[1])) ||
            (!is_same && has(own_code, DIRECTIVE "define\\s+%s(\\(|\\s*$)", parts[1])))
            return g_strdup_printf("%s redefines `%s`, which the assignment uses", name, parts[1]);
    }
    return NULL;
}

static char *find_in_file(const struct ingredient *file, const struct authors *authors,
                          const char *own_code, bool is_shared)
{
    g_autofree char *code = code_of(file);
    if (authors->has_cpp && strstr(file->name, "include/c++/"))
        return g_strdup_printf("%s passes for a file of the library's", file->name);
    if (is_shared ? has(code, LINE) : authors->has_cpp && has(code, LINE "(?!" PLAIN_PLACE ")"))
        return g_strdup_printf("%s passes its code off as another file's, with #line", file->name);
    if (is_shared && has(file->name, "^(assert|stdio|stdlib)\\.h$") && !authors->has_script)
        return g_strdup_printf("%s takes the place of the library's header", file->name);
    return is_shared ? find_redefined(file->name, code, own_code) : NULL;
}

static bool is_preprocessed(const struct ingredient *file)
{
    enum file_kind kind = file_kind(file->name);
    return kind == FILE_C || kind == FILE_CPP || (kind == FILE_OTHER && !file->is_built);
}

char *trick_find(const struct assignment *assignment, const GPtrArray *ingredients,
                 const struct authors *authors)
{
    if (authors->is_forged)
        return g_strdup("a name in the submission imitates the linker's map");
    g_autoptr(GString) own_code = g_string_new(NULL);
    for (unsigned i = 0; i < assignment->ingredients->len; i++) {
        g_autofree char *code =
            is_preprocessed(ingredients->pdata[i]) ? code_of(ingredients->pdata[i]) : NULL;
        g_string_append_printf(own_code, "%s\n", code ?: "");
    }
    char *trick = NULL;
    bool shares_headers = false;
    for (unsigned i = assignment->ingredients->len; i < ingredients->len && !trick; i++) {
        const struct ingredient *file = ingredients->pdata[i];
        if (file->is_given)
            continue;
        shares_headers |= file->is_shared;
        if (is_preprocessed(file))
            trick = find_in_file(file, authors, own_code->str, file->is_shared && authors->start);
    }
    return trick || !authors->start
               ? trick
               : find_replaced(assignment, authors, own_code->str, shares_headers);
}
