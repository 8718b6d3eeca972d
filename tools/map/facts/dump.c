#include "tools/map/facts/dump.h"

#include "tools/map/facts/endings.h"

#include <stdlib.h>
#include <string.h>

#define HEADING "\n;; Function "
#define NAME    "(?:<retval>|[A-Za-z_$\\x80-\\xff][\\w$\\x80-\\xff]*+(?:\\.\\d\\w*+)*+)"
#define VALUE   NAME "(?:\\(D\\))?(?:\\(ab\\))?"
#define MARK    "\\[(?:[^][]|\\[\\w*\\])*?:(\\d+):(\\d+)(?: discrim \\d+)?\\] "

enum {
    SYMBOL,
    POSITION,
    MARKS,
    CLUTTER,
    DECLARATION,
    VARIABLE_ROWS,
    LITERAL,
    ASSIGNMENT,
    COPY,
    BUILT_IN,
    CALL,
    REFERENCE,
    LINK,
    KINDS
};

static const char *const patterns[KINDS] = {
    [SYMBOL] = "^.*\\((\\S+), funcdef_no",
    [POSITION] = "^  " MARK,
    [MARKS] = MARK,
    [CLUTTER] = MARK "|\"(?:\\\\.|[^\"\\\\])*+\"",
    [DECLARATION] =
        "((?:\\w+|\\*)(?:\\[\\d+\\])+|\\w+)(?:<.*>|\\[[^]]*\\])? [*&] (?:\\w+ )*(\\S+);$",
    /* A pointer to a VLA, and the compiler's name for the last count that varies. */
    [VARIABLE_ROWS] = "\\[0:(D\\.\\d+)\\](?:\\[\\d+\\])* \\* (?:\\w+ )*([^\\s,;)]+)",
    /* An argument, or what is assigned to a name. One with unusual bytes has \x in it. */
    [LITERAL] =
        "(?:[(,] ?|\\] ([\\w.]+) = )(?:\\[[^]]*\\] )?\"((?:\\\\[^x]|[^\"\\\\])*+)\"(?=[,);])",
    /* To a temporary. The second group is there if that is only a load, a copy or a cast. */
    [ASSIGNMENT] = "^  (_\\d+|\\S+\\.\\d+_\\d+) = (?:(?:\\([^()]*\\) )?([^ &~-][^ ]*);)?",
    [COPY] = "^  (?:\\S+ = )?(?:__builtin_)?(?:mem(?:p?cpy|set|move)|strncpy) \\(&.* (\\d+)\\);",
    [BUILT_IN] = "^  (?:\\S+ = )?(?:__|mem|str)\\w* ",
    /* The group is there if GCC has put this function in place of the source's. */
    [CALL] = "^  (?:\\S+ = )?(?:(__builtin_(?:f?put[sc]|putchar|fwrite|memcpy|str\\w+))|\\S+) \\(",
    /* A cast, as in `MEM <char[8]> [(struct s *)&v + 4B]`, or a name; then members and indexes. */
    [REFERENCE] =
        "(?<![\\w.])(?<address>&)?"
        "(?:MEM(?: <.*?(?:char\\[(?<size>\\d+)\\])?> )?\\[\\(.*?(?<cast>\\w*)(?: [*&])?\\)"
        "(?<direct>&)?(?<base>" VALUE "|-?\\d+B)(?: \\+ (?<offset>-?\\d+)B)?\\]"
        "|(?<star>\\(?\\*)?(?<name>" VALUE ")(?(<star>)\\)?))"
        "(?<path>(?:(?:\\.|->)" NAME "|\\[[^]]+\\](?:{.*?})?)*+)(?: \\+ (?<added>\\S+);)?",
    [LINK] = "(?:\\.|->)(" NAME ")|\\[([^]]+)\\](?:{.*?})?",
};

struct temporary {
    const char *pointee, *count;     /* see VARIABLE_ROWS */
    const struct position *position; /* of the statement that made it */
    unsigned statement, uses;
    bool is_copy;
};

struct dump {
    GRegex *regexes[KINDS];
    GHashTable *functions; /* from a symbol to its texts: static ones may share a name */
    GStringChunk *names;

    GHashTable *positions, *temporaries;
    GHashTable *counted; /* from the name of a VLA's count to a variable whose type has it */
    struct position *position;
    unsigned statement;
    bool has_columns, may_run_off;
    bool is_as_written; /* of the statement */
};

/* NULL if it does not match. */
static GMatchInfo *match(const struct dump *dump, int pattern, const char *text)
{
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(dump->regexes[pattern], text, 0, &found) ? g_steal_pointer(&found) : NULL;
}

static const char *keep(const struct dump *dump, char *text)
{
    g_autofree char *given = text;
    return given && *given ? g_string_chunk_insert_const(dump->names, given) : NULL;
}

/* Each is NULL for a group that matched nothing. */
#define GROUP(number) keep(dump, g_match_info_fetch(found, number))
#define NAMED(name)   keep(dump, g_match_info_fetch_named(found, name))

/* GCC prints -4 as 4294967292 where it is added to a pointer. */
static int32_t number(const char *text)
{
    return text ? (int32_t)strtoull(text, NULL, 10) : 0;
}

static bool is_number(const char *text)
{
    return g_ascii_isdigit(*text) || *text == '-';
}

/* "p" for "p_73(D)", and NULL for "_17". */
static const char *variable_of(const struct dump *dump, const char *value)
{
    const char *end = strrchr(value, '_');
    return end && g_ascii_isdigit(end[1]) ? keep(dump, g_strndup(value, end - value)) : value;
}

/* NULL for a variable of the source. */
static struct temporary *temporary_named(const struct dump *dump, const char *name)
{
    if (variable_of(dump, name) && !strchr(name, '.'))
        return NULL;
    if (!g_hash_table_contains(dump->temporaries, name))
        g_hash_table_insert(dump->temporaries, (char *)name, g_new0(struct temporary, 1));
    return g_hash_table_lookup(dump->temporaries, name);
}

/* The instructions that work such a value out cannot be told from those that use it. */
static bool is_computed_here(const struct dump *dump, const char *value)
{
    const struct temporary *temporary = is_number(value) ? NULL : temporary_named(dump, value);
    return temporary && temporary->position == dump->position && !temporary->is_copy;
}

/* A base class and a member without a name are called "D.1234". False if it is too long. */
static bool read_path(const struct dump *dump, const char *text, struct reference *reference)
{
    g_autoptr(GMatchInfo) found = text ? match(dump, LINK, text) : NULL;
    for (; found && g_match_info_matches(found); g_match_info_next(found, NULL)) {
        if (reference->length == PATH_LIMIT)
            return false;
        const char *member = GROUP(1), *index = GROUP(2);
        reference->is_computed |= index && is_computed_here(dump, index);
        if (index || !strchr(member, '.'))
            reference->path[reference->length++] =
                (struct link){member, index && !is_number(index), number(index)};
    }
    return true;
}

/* The pointer to a VLA is declared as "v.5", and its values are called "v.5_72". */
static const struct temporary *declared_as(const struct dump *dump, const char *value)
{
    const struct temporary *own = temporary_named(dump, value);
    return own->pointee || own->count || !strchr(value, '.')
               ? own
               : temporary_named(dump, variable_of(dump, value));
}

static void read_pointer(const struct dump *dump, const char *value, struct reference reference)
{
    const struct temporary *temporary = is_number(value) ? NULL : temporary_named(dump, value);
    if (is_computed_here(dump, value)) {
        reference.pointee = NULL;
    } else if (temporary && !reference.pointee) {
        reference.pointee = declared_as(dump, value)->pointee;
        reference.like = g_hash_table_lookup(dump->counted, declared_as(dump, value)->count);
    } else if (!reference.pointee) {
        reference.name = variable_of(dump, value);
    }
    g_array_append_val(dump->position->references, reference);

    if (!reference.is_address ||
        (temporary && (!temporary->position || temporary->statement + 1 != dump->statement)))
        return;
    const struct position *maker = temporary ? temporary->position : dump->position;
    reference.result_of = dump->statement - (maker != dump->position);
    reference.uses = temporary ? &temporary->uses : NULL;
    g_array_append_val(maker->references, reference);
}

/* `copied` is the length of a built-in copy whose target this is, or 0. */
static void read_reference(const struct dump *dump, const GMatchInfo *found, bool is_written,
                           uint32_t copied)
{
    const char *base = NAMED("base"), *name = base ? base : NAMED("name"), *path = NAMED("path");
    const char *added = NAMED("address") ? NAMED("added") : NULL;
    struct reference reference = {
        .pointee =
            base && !NAMED("cast") ? "?" : NAMED("cast"), /* a cast hides the declared type */
        .offset = number(NAMED("offset")),
        .added = number(added),
        .size = base && !NAMED("address") && !path ? MAX(number(NAMED("size")), 1) : (int)copied,
        .is_pointer = base ? !NAMED("direct") : NAMED("star") || (path && *path == '-'),
        .is_address = NAMED("address"),
        .is_written = is_written || copied,
        .is_as_written = dump->is_as_written,
        .is_moved = added && !is_number(added),
    };
    struct temporary *temporary = temporary_named(dump, name);
    bool is_bare = !path && !base && !reference.is_address && !reference.is_pointer;
    if (temporary)
        temporary->uses += !(is_written && is_bare);
    if (temporary && is_bare)
        return;

    /* The path behind a cast of a variable is not one of that variable's type. */
    bool is_understood = read_path(dump, path, &reference) && !(NAMED("direct") && path);
    if (is_understood && reference.is_pointer) {
        read_pointer(dump, name, reference);
        return;
    }
    reference.name = !is_understood ? NULL : is_bare ? variable_of(dump, name) : name;
    reference.pointee = NULL;
    g_array_append_val(dump->position->references, reference);
}

static void read_assignment(struct dump *dump, const char *text)
{
    g_autoptr(GMatchInfo) found = match(dump, ASSIGNMENT, text);
    struct temporary *made = found ? temporary_named(dump, GROUP(1)) : NULL;
    if (!made)
        return;
    made->is_copy = GROUP(2) && !is_computed_here(dump, GROUP(2));
    made->position = dump->position;
    made->statement = dump->statement;
}

static void read_call(struct dump *dump, const char *text)
{
    g_autoptr(GMatchInfo) found = match(dump, CALL, text);
    dump->position->has_substitute |= found && GROUP(1);
    dump->position->has_other_call |= found && !GROUP(1);
}

static void read_statement(struct dump *dump, const char *text)
{
    g_autoptr(GMatchInfo) copy = match(dump, COPY, text);
    g_autoptr(GMatchInfo) built_in = match(dump, BUILT_IN, text);
    g_autoptr(GMatchInfo) found = match(dump, REFERENCE, text);
    const char *equals = strstr(text, " =");
    read_call(dump, text);
    dump->position->last_statement = ++dump->statement;
    for (int start; found && g_match_info_fetch_pos(found, 0, &start, NULL);
         g_match_info_next(found, NULL)) {
        bool is_target = copy && text + start == strchr(text, '&');
        read_reference(dump, found, equals && equals[2] != '=' && text + start < equals,
                       is_target ? number(keep(dump, g_match_info_fetch(copy, 1))) : 0);
    }

    /* A built-in function may become instructions that go through any pointer. */
    for (int is_written = 0; built_in && is_written <= 1; is_written++)
        g_array_append_vals(dump->position->references,
                            &(struct reference){.is_pointer = true, .is_written = is_written}, 1);
    read_assignment(dump, text);
}

static void *key_of(uint32_t line, uint32_t column)
{
    return GSIZE_TO_POINTER((uint64_t)line << 32 | column);
}

/* As in the line table, a statement without a position stays with the one before it. */
static bool move_to_position(struct dump *dump, const char *line)
{
    g_autoptr(GMatchInfo) found = match(dump, POSITION, line);
    if (!found || !number(GROUP(1)))
        return false;
    void *key = key_of(number(GROUP(1)), dump->has_columns ? number(GROUP(2)) : 0);
    if (!(dump->position = g_hash_table_lookup(dump->positions, key))) {
        dump->position = g_new0(struct position, 1);
        dump->position->references = g_array_new(FALSE, FALSE, sizeof(struct reference));
        dump->position->literals = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(dump->positions, key, dump->position);
    }
    return true;
}

/* GCC turns `*(m[0] + 4)` into `m[0][4]`. But each link of a path has its position in front, the
 * last one first, and only in what was written so does each stand behind the one before it. */
static bool is_as_written(const struct dump *dump, const char *line)
{
    g_autoptr(GMatchInfo) found = match(dump, MARKS, line);
    void *outer = NULL;
    unsigned run = 2; /* the first mark is the statement's own */
    for (int start, end, last = 0; found && g_match_info_next(found, NULL); last = end) {
        g_match_info_fetch_pos(found, 0, &start, &end);
        void *key = key_of(number(GROUP(1)), number(GROUP(2)));
        if (start == last ? key >= outer : run < 2)
            return false;
        run = start == last ? run + 1 : 1;
        outer = key;
    }
    return outer && run >= 2;
}

static void read_declarations(struct dump *dump, const char *line)
{
    g_autoptr(GMatchInfo) found = match(dump, DECLARATION, line);
    if (found && temporary_named(dump, GROUP(2)))
        temporary_named(dump, GROUP(2))->pointee = GROUP(1);
    g_clear_pointer(&found, g_match_info_unref);
    for (found = match(dump, VARIABLE_ROWS, line); found && g_match_info_matches(found);
         g_match_info_next(found, NULL)) {
        const char *name = GROUP(2), *variable = keep(dump, g_strndup(name, strcspn(name, ".")));
        if (temporary_named(dump, name))
            temporary_named(dump, name)->count = GROUP(1);
        if (variable && variable_of(dump, variable))
            g_hash_table_insert(dump->counted, (char *)GROUP(1), (char *)variable);
    }
}

/* A string that is assigned to an array is copied, with whatever fills the array up. */
static void read_literals(struct dump *dump, const char *line, const char *function)
{
    g_autoptr(GMatchInfo) found = strchr(line, '"') ? match(dump, LITERAL, line) : NULL;
    int quotes = 0;
    for (const char *at = line; *at; at += 1 + (*at == '\\' && at[1]))
        quotes += *at == '"';
    for (; found && g_match_info_matches(found); g_match_info_next(found, NULL)) {
        g_autofree char *array = g_strconcat(" ", GROUP(1), "[", NULL);
        if (GROUP(2) && !(GROUP(1) && strstr(function, array))) {
            g_ptr_array_add(dump->position->literals, g_strcompress(GROUP(2)));
            quotes -= 2;
        }
    }
    dump->position->has_other_string |= quotes != 0;
}

static void read_function(struct dump *dump, const char *start)
{
    const char *end = strstr(start, "\n}\n");
    g_autofree char *text = g_strndup(start, end ? end - start : 0);
    g_autoptr(GArray) endings = endings_read(text);
    g_autofree char *head =
        g_strndup(text, strstr(text, "  <bb ") ? strstr(text, "  <bb ") - text : 0);
    unsigned blocks = 0;
    dump->may_run_off |= endings->len;
    dump->position = NULL;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        if (g_str_has_prefix(line, "  <bb ")) {
            blocks++;
        } else if (!blocks) {
            read_declarations(dump, line);
        } else if (g_str_has_prefix(line, "  ") && !strchr("# ", line[2])) {
            g_autofree char *statement =
                g_regex_replace_literal(dump->regexes[CLUTTER], line, -1, 0, "", 0, NULL);
            if (move_to_position(dump, line) &&
                !(blocks <= endings->len && g_array_index(endings, bool, blocks - 1)))
                dump->position->is_before_result = true;
            dump->is_as_written = statement && strchr(statement, '[') && is_as_written(dump, line);
            if (statement && dump->position && !strstr(statement, "{CLOBBER"))
                read_statement(dump, statement);
            if (dump->position)
                read_literals(dump, line, head);
        }
    }
}

static void position_free(void *position)
{
    g_array_unref(((struct position *)position)->references);
    g_ptr_array_unref(((struct position *)position)->literals);
    g_free(position);
}

struct dump *dump_open(const char *text)
{
    struct dump *dump = g_new0(struct dump, 1);
    for (int i = 0; i < KINDS; i++)
        dump->regexes[i] = g_regex_new(patterns[i], G_REGEX_RAW, 0, NULL);
    dump->functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    dump->positions = g_hash_table_new_full(NULL, NULL, NULL, position_free);
    dump->temporaries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    dump->counted = g_hash_table_new(NULL, NULL);
    dump->names = g_string_chunk_new(0);
    for (; (text = strstr(text, HEADING)); text++) {
        g_autofree char *heading = g_strndup(text + 1, strcspn(text + 1, "\n"));
        g_autoptr(GMatchInfo) found = match(dump, SYMBOL, heading);
        char *symbol = found ? (char *)GROUP(1) : NULL;
        GSList *others = g_slist_copy(g_hash_table_lookup(dump->functions, symbol));
        g_hash_table_insert(dump->functions, symbol, g_slist_prepend(others, (char *)text));
    }
    return dump;
}

void dump_close(struct dump *dump)
{
    for (int i = 0; i < KINDS; i++)
        g_regex_unref(dump->regexes[i]);
    g_hash_table_unref(dump->functions);
    g_hash_table_unref(dump->positions);
    g_hash_table_unref(dump->temporaries);
    g_hash_table_unref(dump->counted);
    g_string_chunk_free(dump->names);
    g_free(dump);
}

bool dump_read(struct dump *dump, const char *symbol, bool has_columns)
{
    dump->has_columns = has_columns;
    dump->may_run_off = false;
    const GSList *texts = g_hash_table_lookup(dump->functions, keep(dump, g_strdup(symbol)));
    g_hash_table_remove_all(dump->positions);
    g_hash_table_remove_all(dump->temporaries);
    g_hash_table_remove_all(dump->counted);
    for (const GSList *each = texts; each; each = each->next)
        read_function(dump, each->data);
    return texts;
}

bool dump_may_run_off(const struct dump *dump)
{
    return dump->may_run_off;
}

const struct position *dump_position(const struct dump *dump, uint32_t line, uint32_t column)
{
    return g_hash_table_lookup(dump->positions, key_of(line, column));
}
