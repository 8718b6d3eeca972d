/* The boot archive's reader. */
#include "lib/format/archive.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { BLOCK = 512, AT_SIZE = 124, AT_CHECKSUM = 148, AT_TYPE = 156, AT_MAGIC = 257 };

static char file[32 * BLOCK];
static size_t used;

static void add(const char *name, char type, const char *contents)
{
    char *header = file + used;
    memcpy(header, name, strlen(name));
    snprintf(header + AT_SIZE, 12, "%011o", (unsigned)strlen(contents));
    header[AT_TYPE] = type;
    memcpy(header + AT_MAGIC, "ustar", sizeof "ustar");
    memset(header + AT_CHECKSUM, ' ', 8);
    unsigned sum = 0;
    for (size_t i = 0; i < BLOCK; i++)
        sum += (uint8_t)header[i];
    snprintf(header + AT_CHECKSUM, 8, "%06o", sum);
    memcpy(header + BLOCK, contents, strlen(contents) + 1);
    used += BLOCK + (strlen(contents) + BLOCK - 1) / BLOCK * BLOCK;
}

static struct bytes finish(void)
{
    return (struct bytes){(const uint8_t *)file, used + BLOCK};
}

static struct bytes sample(void)
{
    memset(file, 0, sizeof file);
    used = 0;
    add("programs/0/elf", '0', "first");
    add("libraries", '5', "");
    add("programs/0/stdin", '0', "");
    add("programs/1/map", '0', "plan");
    add("programs/1/elf", '0', "second");
    return finish();
}

static void expect_bytes(struct bytes got, const char *expected)
{
    assert_non_null(got.data);
    assert_int_equal(got.size, strlen(expected));
    assert_memory_equal(got.data, expected, got.size);
}

static void members_are_found_by_whole_name(void **state)
{
    (void)state;
    struct bytes archive = sample();
    assert_null(archive_check(archive));
    expect_bytes(archive_find(archive, "programs/1/map"), "plan");
    assert_null(archive_find(archive, "programs/1/ma").data);
    assert_null(archive_find(archive, "programs/1/maps").data);
    assert_null(archive_find(archive, "libraries").data);
}

static void name_may_fill_its_field(void **state)
{
    (void)state;
    char name[102] = {0};
    memset(name, 'n', 100);
    sample();
    add(name, '0', "long");
    expect_bytes(archive_find(finish(), name), "long");
    name[100] = 'n';
    assert_null(archive_find(finish(), name).data);
}

static void empty_part_differs_from_missing(void **state)
{
    (void)state;
    struct program program;
    assert_true(archive_program(sample(), 0, &program));
    expect_bytes(program.elf, "first");
    expect_bytes(program.input, "");
    assert_true(archive_program(sample(), 1, &program));
    expect_bytes(program.elf, "second");
    assert_null(program.input.data);
    assert_false(archive_program(sample(), 2, &program));
}

static void every_truncation_is_reported(void **state)
{
    (void)state;
    for (size_t size = sample().size - 1; size > 0; size--) {
        uint8_t *copy = memcpy(malloc(size), file, size);
        struct bytes cut = {copy, size};
        assert_string_equal(archive_check(cut), "the boot archive is cut short");
        assert_int_equal(archive_find(cut, "programs/1/elf").data != NULL, size >= used);
        free(copy);
    }
}

static void expect_damage(size_t offset, char byte, const char *expected)
{
    struct bytes archive = sample();
    file[offset] = byte;
    assert_string_equal(archive_check(archive), expected);
}

static void damage_is_reported(void **state)
{
    (void)state;
    expect_damage(AT_MAGIC, 'x', "the boot archive is not a plain ustar file");
    expect_damage(AT_SIZE, '9', "the boot archive has a damaged header");
    expect_damage(AT_SIZE, '7', "the boot archive is cut short");
    expect_damage(1, 'x', "the boot archive has a damaged header");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_are_found_by_whole_name),
        cmocka_unit_test(name_may_fill_its_field),
        cmocka_unit_test(empty_part_differs_from_missing),
        cmocka_unit_test(every_truncation_is_reported),
        cmocka_unit_test(damage_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
