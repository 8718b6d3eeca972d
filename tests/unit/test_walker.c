/* The EBP-chain walker on seeded random stacks, sound and corrupt. */
#include "lib/base/walker.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define WORDS 256
#define LOW   0x10000u
#define HIGH  (LOW + WORDS * WORD)
#define SEEDS 2000

struct stack {
    uintptr_t words[WORDS];
    unsigned frames[WORDS]; /* word indexes, innermost first */
    unsigned count;
};

static uintptr_t address_of(unsigned index)
{
    return LOW + index * WORD;
}

static uintptr_t read_word(const void *context, uintptr_t address)
{
    assert_in_range(address, LOW, HIGH - WORD);
    assert_int_equal(address % WORD, 0);
    return ((const struct stack *)context)->words[(address - LOW) / WORD];
}

static struct walker walk_from(const struct stack *stack, uintptr_t link)
{
    return (struct walker){read_word, stack, LOW, HIGH, link, 0, 0, WALK_GOING};
}

static void build_chain(struct stack *stack, unsigned seed)
{
    srandom(seed);
    for (unsigned i = 0; i < WORDS; i++)
        stack->words[i] = (uintptr_t)random();
    stack->count = 0;
    for (unsigned at = random() % 8; at + 2 <= WORDS; at += 2 + random() % 20)
        stack->frames[stack->count++] = at;
    for (unsigned i = 0; i < stack->count; i++)
        stack->words[stack->frames[i]] =
            i + 1 < stack->count ? address_of(stack->frames[i + 1]) : 0;
}

static void expect_frames(struct walker *walker, const struct stack *stack, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        assert_true(walker_next(walker));
        assert_int_equal(walker->frame, address_of(stack->frames[i]));
        assert_int_equal(walker->return_address, stack->words[stack->frames[i] + 1]);
    }
    assert_false(walker_next(walker));
}

static void a_sound_chain_is_walked_to_its_end(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct stack stack;
        build_chain(&stack, seed);
        struct walker walker = walk_from(&stack, address_of(stack.frames[0]));
        expect_frames(&walker, &stack, stack.count);
        assert_int_equal(walker.stop, WALK_END);
    }
}

static void a_broken_link_stops_the_walk_with_its_reason(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct stack stack;
        build_chain(&stack, seed);
        unsigned victim = random() % (stack.count - 2);
        uintptr_t own = address_of(stack.frames[victim]);
        const struct {
            uintptr_t link;
            enum walk_stop stop;
        } cases[] = {
            {own, WALK_WRONG_DIRECTION},
            {own + WORD, WALK_WRONG_DIRECTION},
            {LOW, WALK_WRONG_DIRECTION},
            {own + 2 * WORD + 1, WALK_MISALIGNED},
            {LOW - WORD, WALK_OUT_OF_BOUNDS},
            {HIGH - WORD, WALK_OUT_OF_BOUNDS},
            {UINTPTR_MAX - WORD + 1, WALK_OUT_OF_BOUNDS},
        };
        for (unsigned i = 0; i < COUNT_OF(cases); i++) {
            stack.words[stack.frames[victim]] = cases[i].link;
            struct walker walker = walk_from(&stack, address_of(stack.frames[0]));
            expect_frames(&walker, &stack, victim + 1);
            assert_int_equal(walker.stop, cases[i].stop);
            assert_int_equal(walker.link, cases[i].link);
        }
    }
}

static void any_stack_is_walked_upward_and_within_bounds(void **state)
{
    (void)state;
    unsigned longest = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct stack stack;
        srandom(seed);
        for (unsigned i = 0; i < WORDS; i++)
            stack.words[i] = address_of(i) + (random() % 40 - 4) * WORD + (random() % 20 == 0);
        struct walker walker = walk_from(&stack, LOW);
        unsigned count = 0;
        for (uintptr_t last = 0; walker_next(&walker); last = walker.frame, count++)
            assert_true(walker.frame > last);
        assert_int_not_equal(walker.stop, WALK_GOING);
        longest = MAX(longest, count);
    }
    assert_in_range(longest, 10, WORDS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_chain_is_walked_to_its_end),
        cmocka_unit_test(a_broken_link_stops_the_walk_with_its_reason),
        cmocka_unit_test(any_stack_is_walked_upward_and_within_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
