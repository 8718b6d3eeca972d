/* Three nested calls for the intro to walk. This file is compiled with -O0, so that each function
 * keeps its frame and its arguments where the textbook has them:
 *
 *     [ebp + 3 words]  the second argument
 *     [ebp + 2 words]  the first argument
 *     [ebp + 1 word]   the return address
 *     [ebp]            the caller's ebp */
#include "kernel/intro_calls.h"
#include "kernel/cpu/cpu.h"
#include "kernel/drivers/console.h"
#include "kernel/trap/backtrace.h"

static void print_arguments(uintptr_t function, uintptr_t frame);

/* The return address and the saved frame pointer in this frame describe the caller. */
static void walk_from_caller(void)
{
    const uintptr_t *frame = __builtin_frame_address(0);
    backtrace_print(frame[1], frame[0], print_arguments);
}

static ARGUMENTS_ON_STACK long inner(long product)
{
    walk_from_caller();
    return product;
}

static ARGUMENTS_ON_STACK long middle(long sum, long factor)
{
    return inner(sum * factor);
}

static ARGUMENTS_ON_STACK long outer(long a, long b, long c)
{
    return middle(a + b, c);
}

/* Only the names are written here. The values come from the stack. */
static void print_arguments(uintptr_t function, uintptr_t frame)
{
    static const struct {
        const void *function;
        const char *names[4];
    } known[] = {{inner, {"product"}}, {middle, {"sum", "factor"}}, {outer, {"a", "b", "c"}}};

    const long *arguments = (const long *)frame + 2;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if ((uintptr_t)known[i].function != function)
            continue;
        for (size_t n = 0; known[i].names[n]; n++)
            print("%s%s = %ld", n ? ", " : " (", known[i].names[n], arguments[n]);
        print(")");
    }
}

void intro_show_calls(void)
{
    outer(2, 3, 4);
}
