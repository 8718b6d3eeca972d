/* The kernel's command line. */
#include "lib/format/options.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static struct options parse(const char *line)
{
    struct options options;
    TEXT(error, 400);
    bool good = options_parse(&options, line, error);
    assert_string_equal(error->string, "");
    assert_true(good);
    return options;
}

static struct options expect_error(const char *line, const char *expected)
{
    struct options options;
    TEXT(error, 400);
    assert_false(options_parse(&options, line, error));
    assert_string_equal(error->string, expected);
    return options;
}

static void empty_line_gives_the_defaults(void **state)
{
    (void)state;
    struct options options = parse(" \t");
    assert_int_equal(options.view, VIEW_LOG);
    assert_int_equal(options.show, SHOW_FRAMES);
    assert_int_equal(options.max_steps, DEFAULT_MAX_STEPS);
    assert_string_equal(options.lab, "");
    assert_false(options.host || options.exit || options.intel || options.no_intro);
}

static void values_reach_their_fields(void **state)
{
    (void)state;
    struct options options = parse("view=stepper show=summary max-steps=4294967295 "
                                   "error-exitcode=255 columns=132 rows=50 lab=whacky");
    assert_int_equal(options.view, VIEW_STEPPER);
    assert_int_equal(options.show, SHOW_SUMMARY);
    assert_int_equal(options.max_steps, UINT32_MAX);
    assert_int_equal(options.error_exitcode, 255);
    assert_int_equal(options.columns, 132);
    assert_int_equal(options.rows, 50);
    assert_string_equal(options.lab, "whacky");
}

static void each_switch_sets_only_itself(void **state)
{
    (void)state;
    const char *names[] = {"intel", "no-intro", "autoplay", "host",    "virtio", "exit",
                           "svg",   "html",     "measure",  "ceiling", "fault"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct options got = parse(names[i]);
        bool set[] = {got.intel, got.no_intro, got.autoplay, got.host,    got.virtio, got.exit,
                      got.svg,   got.html,     got.measure,  got.ceiling, got.fault};
        for (size_t k = 0; k < sizeof set; k++)
            assert_int_equal(set[k], k == i);
    }
}

static void kernel_path_is_skipped(void **state)
{
    (void)state;
    assert_true(parse("build/kernel-i386.elf intel").intel);
    assert_true(parse("/proc/self/fd/5 intel").intel);
    assert_true(parse("/home/a \"b/my work/kernel-i386.elf intel").intel);
    assert_true(parse("/a=b/kernel-i386.elf intel").intel);
    assert_string_equal(parse("lab=mine.elf").lab, "mine.elf");
    assert_true(parse("intel lab=mine.elf").intel);
    expect_error("intel a/b", "the boot option 'a/b' is unknown");
}

static void quoting_is_undone(void **state)
{
    (void)state;
    assert_string_equal(parse("\"lab=my lab.c\" intel").lab, "my lab.c");
    assert_string_equal(parse("lab=\"my lab.c\"").lab, "my lab.c");
    assert_string_equal(parse("lab=it\\'s\\\"a\\\\b").lab, "it's\"a\\b");
    assert_string_equal(parse("lab=end\\").lab, "end\\");
}

static void bad_words_are_named(void **state)
{
    (void)state;
    expect_error("intelligent", "the boot option 'intelligent' is unknown");
    expect_error("intel=1", "the boot option 'intel=1' takes no value");
    expect_error("rows", "the boot option 'rows' needs a value");
    expect_error("rows=", "the boot option 'rows=' needs a value");
    expect_error("view=x", "the boot option 'view=x' must be log, json or stepper");
    expect_error("rows=-1", "the boot option 'rows=-1' must be a number from 0 to 65535");
    expect_error("max-steps=4294967296",
                 "the boot option 'max-steps=4294967296' must be a number from 0 to 4294967295");
    expect_error("\033c", "the boot option '\\x1bc' is unknown");
}

static void good_words_apply_beside_bad_ones(void **state)
{
    (void)state;
    struct options options =
        expect_error("a exit b show=steps", "the boot option 'a' is unknown; 'b' is unknown");
    assert_true(options.exit);
    assert_int_equal(options.show, SHOW_STEPS);
}

static void long_name_is_refused_not_cut(void **state)
{
    (void)state;
    char line[200];
    char expected[300];
    snprintf(line, sizeof line, "lab=%0127d", 0);
    assert_string_equal(parse(line).lab, line + 4);
    snprintf(line, sizeof line, "lab=%0128d", 0);
    snprintf(expected, sizeof expected, "the boot option '%s' must be shorter than 128 bytes",
             line);
    assert_string_equal(expect_error(line, expected).lab, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_line_gives_the_defaults),
        cmocka_unit_test(values_reach_their_fields),
        cmocka_unit_test(each_switch_sets_only_itself),
        cmocka_unit_test(kernel_path_is_skipped),
        cmocka_unit_test(quoting_is_undone),
        cmocka_unit_test(bad_words_are_named),
        cmocka_unit_test(good_words_apply_beside_bad_ones),
        cmocka_unit_test(long_name_is_refused_not_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
