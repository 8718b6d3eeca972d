/* The plan of an address space, against a model that has one entry for each address. */
#include "lib/base/machine.h"
#include "lib/base/regions.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#define ADDRESSES 64
#define CHANGES   20000

struct cell {
    const char *name; /* NULL where nothing is mapped */
    unsigned access;
    uint8_t byte;
};

static const char *const names[] = {"heap", "library"};
static uint8_t contents[ADDRESSES];
static struct cell model[ADDRESSES];
static struct region rows[12];
static struct regions regions;
static unsigned seed;

static unsigned below(unsigned limit)
{
    return (unsigned)rand_r(&seed) % limit;
}

static uint8_t byte_at(const struct region *region, uintptr_t address)
{
    size_t offset = address - region->start;
    return offset < region->contents.size ? region->contents.data[offset] : 0;
}

static void change(uintptr_t start, uintptr_t end)
{
    struct region region = {
        start, end, below(2), names[below(2)], {contents, below(2) * below(20)}};
    unsigned kind = below(3);
    bool done = kind == 0   ? regions_add(&regions, region)
                : kind == 1 ? regions_remove(&regions, start, end)
                            : regions_protect(&regions, start, end, region.access);
    assert_true(done || regions.count + 2 > regions.capacity);
    for (uintptr_t address = start; done && address < end; address++) {
        if (kind == 0)
            model[address] = (struct cell){region.name, 0, byte_at(&region, address)};
        if (kind == 1)
            model[address].name = NULL;
        model[address].access = region.access;
    }
}

static void compare_addresses(void)
{
    for (uintptr_t address = 0; address < ADDRESSES; address++) {
        const struct region *region = regions_at(&regions, address);
        assert_ptr_equal(region ? region->name : NULL, model[address].name);
        if (region) {
            assert_int_equal(region->access, model[address].access);
            assert_int_equal(byte_at(region, address), model[address].byte);
        }
    }
}

static size_t count_mapped(uintptr_t start, uintptr_t end)
{
    size_t count = 0;
    for (uintptr_t address = start; address < end; address++)
        count += model[address].name != NULL;
    return count;
}

static void compare_range(uintptr_t start, uintptr_t end, size_t size)
{
    assert_int_equal(regions_are_free(&regions, start, end), count_mapped(start, end) == 0);
    assert_int_equal(regions_cover(&regions, start, end), count_mapped(start, end) == end - start);
    uintptr_t room = 0;
    for (uintptr_t address = start; address + size <= end; address++)
        if (count_mapped(address, address + size) == 0)
            room = address;
    assert_int_equal(regions_find_room(&regions, size, start, end), room);
}

static void random_changes_match_the_model(void **state)
{
    (void)state;
    regions = (struct regions){rows, 0, COUNT_OF(rows)};
    for (size_t i = 0; i < ADDRESSES; i++)
        contents[i] = (uint8_t)(i + 1);
    for (unsigned i = 0; i < CHANGES; i++) {
        uintptr_t start = 1 + below(ADDRESSES - 16);
        change(start, start + 1 + below(15));
        compare_addresses();
        start = 1 + below(ADDRESSES - 1);
        compare_range(start, start + 1 + below(ADDRESSES - start), 1 + below(6));
    }
}

static void growing_heap_stays_one_region(void **state)
{
    (void)state;
    regions = (struct regions){rows, 0, COUNT_OF(rows)};
    for (uintptr_t address = 1; address < 1000; address++)
        assert_true(regions_add(&regions, (struct region){address, address + 1, 1, names[0], {0}}));
    assert_true(regions_protect(&regions, 10, 20, 0));
    assert_int_equal(regions.count, 3);
    assert_true(regions_protect(&regions, 10, 20, 1));
    assert_int_equal(regions.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_changes_match_the_model),
        cmocka_unit_test(growing_heap_stays_one_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
