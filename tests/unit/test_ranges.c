/* The set of free pages, against a plain array of them. */
#include "lib/base/ranges.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { PAGES = 48, BYTES = PAGES * PAGE_SIZE };

static struct range random_range(void)
{
    uint64_t start = (uint64_t)random() % BYTES;
    uint64_t end = start + (uint64_t)random() % (BYTES / 3);
    return (struct range){start, MIN(end, BYTES)};
}

static void change_at_random(struct ranges *set, bool *is_free, bool adding)
{
    struct range range = random_range();
    (adding ? ranges_add : ranges_remove)(set, range);
    for (uint64_t page = 0; page < PAGES; page++) {
        uint64_t start = page * PAGE_SIZE, end = start + PAGE_SIZE;
        if (adding && start >= range.start && end <= range.end)
            is_free[page] = true;
        if (!adding && MAX(start, range.start) < MIN(end, range.end))
            is_free[page] = false;
    }
}

static void every_free_page_is_handed_out_once_and_in_order(void **state)
{
    (void)state;
    srandom(1);
    for (int round = 0; round < 2000; round++) {
        struct ranges set = {0};
        bool is_free[PAGES] = {0};
        for (int i = 0; i < 12; i++)
            change_at_random(&set, is_free, random() % 3);
        uint64_t start, size = ranges_size(&set);
        for (uint64_t page = 0; page < PAGES; page++) {
            if (is_free[page]) {
                assert_true(ranges_take(&set, 1, &start));
                assert_int_equal(start, page * PAGE_SIZE);
                size -= PAGE_SIZE;
            }
        }
        assert_false(ranges_take(&set, 1, &start));
        assert_int_equal(size, 0);
    }
}

static void a_run_never_spans_a_hole(void **state)
{
    (void)state;
    struct ranges set = {0};
    uint64_t start;
    ranges_add(&set, (struct range){0x100000000, 0x100008000});
    ranges_remove(&set, (struct range){0x100002fff, 0x100003000});
    assert_false(ranges_take(&set, 0x5001, &start));
    assert_false(ranges_take(&set, SIZE_MAX, &start));
    assert_true(ranges_take(&set, 0x2001, &start));
    assert_int_equal(start, 0x100003000);
    assert_int_equal(ranges_size(&set), 0x4000);
}

static void a_full_table_loses_pages_but_invents_none(void **state)
{
    (void)state;
    struct ranges set = {0};
    ranges_add(&set, (struct range){0, 400 * PAGE_SIZE});
    for (uint64_t page = 1; page < 400; page += 2)
        ranges_remove(&set, (struct range){page * PAGE_SIZE, (page + 1) * PAGE_SIZE});
    size_t count = 0;
    for (uint64_t start; ranges_take(&set, PAGE_SIZE, &start); count++)
        assert_int_equal(start / PAGE_SIZE % 2, 0);
    assert_int_equal(count, COUNT_OF(set.range));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_free_page_is_handed_out_once_and_in_order),
        cmocka_unit_test(a_run_never_spans_a_hole),
        cmocka_unit_test(a_full_table_loses_pages_but_invents_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
