#include "tools/grade/marking.h"

#include "tools/grade/judge.h"
#include "tools/grade/submission.h"
#include "tools/grade/tricks.h"
#include "tools/sandbox/task.h"

#include <stdio.h>
#include <string.h>

#define INPUT_SHOWN 1000 /* bytes */

/* The runs of one built submission. */
struct trial {
    const struct marking *marking;
    struct authors authors;
    const char *trick; /* see tricks.h */
    GPtrArray *cases;  /* in the order in which they run */
};

static const struct request *first_request(const struct assignment *assignment)
{
    return &((const struct test_case *)assignment->cases->pdata[0])->request;
}

static void add_circumstances(GString *account, const struct test_case *test)
{
    for (char **word = test->arguments; word && *word; word++)
        g_string_append_printf(account, "%s \"%s\"",
                               word == test->arguments ? "\n\nArguments:" : "", *word);
    size_t size = 0;
    const char *input = test->input ? g_bytes_get_data(test->input, &size) : NULL;
    g_string_append(account, size ? "\n\nInput:" : "");
    for (size_t at = 0, shown = MIN(size, INPUT_SHOWN); at < shown;) {
        const char *end = memchr(input + at, '\n', shown - at) ?: input + shown;
        g_string_append_c(account, '\n');
        append_safely(account, input + at, end - input - at);
        at = end - input + 1;
    }
    g_string_append(account, size > INPUT_SHOWN ? "\n[...]" : "");
}

/* Of a hidden case nothing but the verdict leaves this function. */
static GVariant *examine(const struct finished_run *run, const void *data, GError **error)
{
    const struct trial *trial = data;
    const struct test_case *test = trial->cases->pdata[run->index];
    struct bytes parcel = *run->parcels;
    g_autoptr(GString) account = g_string_new(NULL);
    struct judgement judgement = {test, &trial->authors, trial->trick, .account = account};
    if (!(run->program->bits == 64 ? judge_64 : judge_32)(&judgement, run, error))
        return NULL;
    g_autofree char *replay = NULL;
    if (!test->is_hidden && judgement.mark.verdict != VERDICT_PASS) {
        add_circumstances(account, test);
        g_autofree char *at = g_strdup_printf("%d", judgement.step);
        /* If there is none to be had, that changes no verdict. */
        if (trial->marking->wants_replays && judgement.moment != UINT32_MAX)
            replay = sandbox_page(run, parcel, at, (struct run_time){0}, NULL);
        judgement.mark.account = account->str;
        judgement.mark.replay = replay;
    }
    return mark_pack(&judgement.mark);
}

/* A program that cannot be at fault, with a file in each language that `model` has. */
static struct built *build_blameless(const struct assignment *assignment, const GPtrArray *model,
                                     GError **error)
{
    static const struct {
        const char *name, *text;
    } files[] = {
        {"trial.c", "#undef main\nint main(void) { return 0; }\n"},
        {"trial.cpp", "// nothing\n"},
        {"trial.asm", "; nothing\n"},
    };
    g_autoptr(GPtrArray) ingredients = ingredients_new();
    for (unsigned i = 0; i < assignment->ingredients->len; i++) {
        const struct ingredient *own = assignment->ingredients->pdata[i];
        ingredients_add(ingredients, own->name, own->contents, false); /* for -include */
    }
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        bool is_needed = i == 0;
        for (unsigned n = 0; n < model->len; n++)
            is_needed |=
                file_kind(((struct ingredient *)model->pdata[n])->name) == file_kind(files[i].name);
        g_autoptr(GBytes) text = g_bytes_new_static(files[i].text, strlen(files[i].text));
        g_autofree char *name = g_strconcat(".", files[i].name, NULL);
        if (is_needed)
            ingredients_add(ingredients, name, text, true);
    }
    struct wishes wishes = first_request(assignment)->wishes;
    g_autoptr(GPtrArray) flags = wishes.flags = g_ptr_array_new();
    g_ptr_array_extend(flags, assignment->flags, NULL, NULL);
    g_ptr_array_add(flags, "-w"); /* options for C++ draw a warning in C */
    g_autoptr(Built) built = sandbox_build(ingredients, &wishes, error);
    if (built && !built->elf)
        return FAIL_WITH_NULL(error, "not even an empty program builds: %s", built->messages);
    return g_steal_pointer(&built);
}

bool try_options(const void *marking, GError **error)
{
    const struct assignment *assignment = ((const struct marking *)marking)->assignment;
    g_autoptr(Built) built = build_blameless(assignment, assignment->ingredients, error);
    return built != NULL;
}

static GVariant *approve(G_GNUC_UNUSED const struct finished_run *run,
                         G_GNUC_UNUSED const void *data, G_GNUC_UNUSED GError **error)
{
    return g_variant_new_boolean(TRUE);
}

/* Before a submission is blamed: whether the compiler works, and if `is_run`, QEMU too. */
static bool check_grader(const struct assignment *assignment, const GPtrArray *model, bool is_run,
                         GError **error)
{
    g_autoptr(Built) built = build_blameless(assignment, model, error);
    if (!built || !is_run)
        return built != NULL;
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    g_ptr_array_add(requests, (void *)first_request(assignment));
    g_autoptr(GPtrArray) answers = sandbox_run(built, requests, approve, NULL, error);
    if (answers && g_variant_is_of_type(answers->pdata[0], G_VARIANT_TYPE_STRING))
        return fail(error, "not even an empty program runs: %s",
                    g_variant_get_string(answers->pdata[0], NULL));
    return answers != NULL;
}

static GVariant *mark_lost_run(const struct test_case *test, GVariant *trouble)
{
    g_autofree char *account = g_strconcat(
        "framewalk could not follow this run: ", g_variant_get_string(trouble, NULL), NULL);
    fprintf(stderr, "case %s: %s\n", test->name, account);
    return mark_pack(&(struct mark){VERDICT_UNCHECKED, .account = test->is_hidden ? "" : account});
}

/* Hidden cases run last, so no trace of one can be in a machine from which a replay is made. */
static bool run_cases(struct trial *trial, const struct built *built, const GPtrArray *ingredients,
                      GVariantBuilder *marks, GError **error)
{
    const struct assignment *assignment = trial->marking->assignment;
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    g_autoptr(GPtrArray) cases = trial->cases = g_ptr_array_new();
    for (int is_hidden = 0; is_hidden <= 1; is_hidden++) {
        for (unsigned i = 0; i < assignment->cases->len; i++) {
            struct test_case *test = assignment->cases->pdata[i];
            if (test->is_hidden == is_hidden) {
                g_ptr_array_add(cases, test);
                g_ptr_array_add(requests, &test->request);
            }
        }
    }
    g_autoptr(GPtrArray) answers = sandbox_run(built, requests, examine, trial, error);
    for (unsigned i = 0, index = 0; answers && i < cases->len; i++) {
        g_ptr_array_find(cases, assignment->cases->pdata[i], &index);
        GVariant *answer = answers->pdata[index];
        bool is_lost = g_variant_is_of_type(answer, G_VARIANT_TYPE_STRING);
        if (is_lost && !check_grader(assignment, ingredients, true, error))
            return false;
        g_variant_builder_add_value(marks,
                                    is_lost ? mark_lost_run(cases->pdata[index], answer) : answer);
    }
    return answers != NULL;
}

static bool both_have_main(const char *messages, const char *first, const char *second)
{
    g_autofree char *one = g_regex_escape_string(first, -1);
    g_autofree char *other = g_regex_escape_string(second, -1);
    g_autofree char *clash = g_strdup_printf("`main' \\(in %s:\\d+ and %s:\\d+\\)", one, other);
    return g_regex_match_simple(clash, messages, G_REGEX_RAW, 0);
}

/* A student's own test, or an edited copy of the driver, has a second `main`. Such files are left
 * out, unless there is no other. */
static bool leave_rivals(const char *messages, const GPtrArray *ingredients, GString *remarks)
{
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    unsigned others = 0;
    for (unsigned i = 0; i < ingredients->len; i++) {
        struct ingredient *file = ingredients->pdata[i];
        g_autofree char *name = g_path_get_basename(file->name);
        bool is_rival = false;
        for (unsigned n = 0; n < i && file->is_built && !file->is_given; n++) {
            const struct ingredient *driver = ingredients->pdata[n];
            is_rival |= driver->is_given && both_have_main(messages, driver->name, name);
        }
        if (is_rival)
            g_ptr_array_add(rivals, file);
        others += !is_rival && !file->is_given && (file->is_built || file->is_shared);
    }
    for (unsigned i = 0; i < rivals->len && others; i++) {
        struct ingredient *file = rivals->pdata[i];
        file->is_built = false;
        g_string_append_printf(remarks, "%s was left out: the assignment has its own `main`.\n",
                               file->name);
    }
    return rivals->len && others;
}

static struct built *build(const struct assignment *assignment, const GPtrArray *ingredients,
                           GString *remarks, GError **error)
{
    const struct wishes *wishes = &first_request(assignment)->wishes;
    g_autoptr(Built) built = sandbox_build(ingredients, wishes, error);
    return built && !built->elf && leave_rivals(built->messages, ingredients, remarks)
               ? sandbox_build(ingredients, wishes, error)
               : g_steal_pointer(&built);
}

bool mark_submission(const void *marking, GError **error)
{
    struct trial trial = {.marking = marking};
    const struct assignment *assignment = trial.marking->assignment;
    g_autoptr(GString) remarks = g_string_new(NULL);
    g_autoptr(GError) complaint = NULL;
    g_autoptr(GPtrArray) ingredients =
        submission_gather(assignment, trial.marking->submission, remarks, &complaint);
    g_autoptr(Built) built = NULL;
    if (ingredients && !(built = build(assignment, ingredients, remarks, error)))
        return false;
    g_string_append(remarks, built ? built->messages : complaint->message);

    g_autoptr(GVariantBuilder) marks = g_variant_builder_new(G_VARIANT_TYPE("a" MARK_TYPE));
    if (built && built->elf) {
        if (!authors_find(&trial.authors, built->link_map, ingredients))
            return fail(error, "cannot read the linker's map; grading needs GNU ld");
        trial.trick = trick_find(assignment, ingredients, &trial.authors);
        if (!run_cases(&trial, built, ingredients, marks, error))
            return false;
    } else if (built && !check_grader(assignment, ingredients, false, error)) {
        return false;
    } else {
        for (unsigned i = 0; i < assignment->cases->len; i++)
            g_variant_builder_add_value(
                marks, mark_pack(&(struct mark){.verdict = VERDICT_DOES_NOT_BUILD}));
    }
    g_autofree char *text = g_strchomp(g_utf8_make_valid(remarks->str, -1));
    return task_answer(g_variant_new(SHEET_TYPE, text, marks), error);
}
