/* Opening a map, and its look-ups. */
#include "lib/format/map.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#define BASE 0x400000

struct sample {
    struct map_header header;
    _Alignas(8) char strings[16];
    _Alignas(8) struct map_file files[1];
    _Alignas(8) uint32_t lines[2];
    _Alignas(8) struct map_section sections[1];
    _Alignas(8) struct map_function functions[1];
    _Alignas(8) struct map_instruction instructions[3];
    _Alignas(8) struct map_symbol symbols[1];
    _Alignas(8) struct map_scope scopes[1];
    _Alignas(8) struct map_variable variables[1];
    _Alignas(8) struct map_location locations[1];
    _Alignas(8) struct map_global globals[1];
    _Alignas(8) struct map_type types[2];
    _Alignas(8) struct map_member members[1];
};

static struct sample file;
static struct map map;

#define TABLE(name) offsetof(struct sample, name), COUNT_OF(file.name)

static const struct sample sample = {
    .header = {MAP_MAGIC, BASE, WORD,
               .tables = {{TABLE(strings)},
                          {TABLE(files)},
                          {TABLE(lines)},
                          {TABLE(sections)},
                          {TABLE(functions)},
                          {TABLE(instructions)},
                          {TABLE(symbols)},
                          {TABLE(scopes)},
                          {TABLE(variables)},
                          {TABLE(locations)},
                          {TABLE(globals)},
                          {TABLE(types)},
                          {TABLE(members)}}},
    .strings = "\0one\0two",
    .files = {{.lines = {0, 2}}},
    .lines = {1, 5},
    .sections = {{.place = 0x100, .size = 0x10}},
    .instructions = {{.place = 0x100, .length = 1, .access_count = 1},
                     {.place = 0x101, .length = 3},
                     {.place = 0x108, .length = 2}},
    .symbols = {{.place = 0x20, .size = 4}},
    .locations = {{.where = WHERE_BASED}},
    .globals = {{.place = 0x200, .size = 8}},
    .types = {{.kind = TYPE_STRUCT, .members = {0, 1}}, {.kind = TYPE_POINTER}},
};

static const char *open_file(size_t size)
{
    return map_open(&map, (struct bytes){(const uint8_t *)&file, size});
}

static void rows_cover_exactly_their_bytes(void **state)
{
    (void)state;
    file = sample;
    assert_null(open_file(sizeof file));
    const int rows[] = {-1, 0, 1, 1, 1, -1, -1, -1, -1, 2, 2, -1};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_ptr_equal(map_instruction_at(&map, BASE + 0xff + i),
                         rows[i] < 0 ? NULL : &file.instructions[rows[i]]);
    assert_ptr_equal(map_section_at(&map, BASE + 0x10f), file.sections);
    assert_null(map_section_at(&map, BASE + 0x110));
    assert_ptr_equal(map_symbol_at(&map, BASE + 0x23), file.symbols);
    assert_null(map_symbol_at(&map, BASE + 0x24));
    assert_ptr_equal(map_global_at(&map, BASE + 0x207), file.globals);
    assert_null(map_global_at(&map, BASE + 0x208));
}

static void far_addresses_do_not_wrap(void **state)
{
    (void)state;
    file = sample;
    assert_null(open_file(sizeof file));
    assert_null(map_instruction_at(&map, 0x100));
    assert_null(map_instruction_at(&map, BASE + 0x108 + (1ull << 32)));
}

static void source_lines_count_from_one(void **state)
{
    (void)state;
    file = sample;
    assert_null(open_file(sizeof file));
    assert_string_equal(map_source_line(&map, 0, 1), "one");
    assert_string_equal(map_source_line(&map, 0, 2), "two");
    assert_null(map_source_line(&map, 0, 0));
    assert_null(map_source_line(&map, 0, 3));
    assert_null(map_source_line(&map, MAP_NONE, 1));
}

#define EXPECT_ERROR(field, value, error)                                                          \
    file = sample;                                                                                 \
    file.field = (value);                                                                          \
    assert_string_equal(open_file(sizeof file), "the map " error)

static void damaged_outline_is_refused(void **state)
{
    (void)state;
    EXPECT_ERROR(header.magic[7], 0, "is not a framewalk map");
    EXPECT_ERROR(header.word, 4, "is not for x86-64");
    EXPECT_ERROR(header.tables[MAP_LINES].first, 4, "has a misaligned table");
    EXPECT_ERROR(header.tables[MAP_LINES].count, 1u << 30, "is cut short");
    EXPECT_ERROR(header.advice, 16, "has a damaged header");
    EXPECT_ERROR(strings[15], 'x', "has a damaged string table");
    file = sample;
    for (size_t size = 0; size < sizeof file; size++)
        assert_non_null(open_file(size));
    assert_string_equal(map_open(&map, (struct bytes){0}), "the map is missing");
}

static void damaged_rows_are_refused(void **state)
{
    (void)state;
    EXPECT_ERROR(files[0].lines.first, UINT32_MAX, "has a damaged source file");
    EXPECT_ERROR(lines[1], 16, "has a damaged source line");
    EXPECT_ERROR(sections[0].name, 16, "has a damaged section");
    EXPECT_ERROR(functions[0].parent, 1, "has a damaged function");
    EXPECT_ERROR(instructions[2].place, 0, "has a damaged instruction");
    EXPECT_ERROR(instructions[2].function, MAP_NONE, "has a damaged instruction");
    EXPECT_ERROR(instructions[0].access_count, 3, "has a damaged instruction");
    EXPECT_ERROR(instructions[0].accesses[0].base, REG_XMM0, "has a damaged instruction");
    EXPECT_ERROR(instructions[0].accesses[0].size, 17, "has a damaged instruction");
    EXPECT_ERROR(symbols[0].name, 16, "has a damaged symbol");
    EXPECT_ERROR(scopes[0].inlined, 16, "has a damaged scope");
    EXPECT_ERROR(variables[0].bound.count, 2, "has a damaged variable");
    EXPECT_ERROR(locations[0].reg, REG_NONE, "has a damaged location");
    EXPECT_ERROR(globals[0].type, 2, "has a damaged global");
    EXPECT_ERROR(types[1].element, MAP_NONE, "has a damaged type");
    EXPECT_ERROR(members[0].type, MAP_NONE, "has a damaged type");
    EXPECT_ERROR(members[0].name, 16, "has a damaged member");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_cover_exactly_their_bytes),
        cmocka_unit_test(far_addresses_do_not_wrap),
        cmocka_unit_test(source_lines_count_from_one),
        cmocka_unit_test(damaged_outline_is_refused),
        cmocka_unit_test(damaged_rows_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
