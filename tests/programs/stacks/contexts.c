/* Correct coroutines, on stacks in every kind of memory. Each leaf() is told which stack it is on.
 */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { SIZE = 16384 };

static ucontext_t home, contexts[2];
static char neighbours[2][SIZE];
static jmp_buf back, forth;
static int total;

static __attribute__((noinline)) int leaf(int value)
{
    return total += value;
}

static int compare(const void *left, const void *right)
{
    return leaf(*(const int *)left - *(const int *)right);
}

static __attribute__((noinline)) void yield(int who, int value)
{
    int mine = value * 2;
    swapcontext(&contexts[who], &home);
    leaf(mine);
}

static void body(int who)
{
    int count = 7 + who, pair[3] = {3, 2, 1};
    char sized[count];
    sized[who] = 1;
    yield(who, count);
    qsort(pair, 2, sizeof *pair, compare);
    yield(who, count + sized[who]);
}

static void prepare(int who, void (*function)(int), char *stack, ucontext_t *next)
{
    getcontext(&contexts[who]);
    contexts[who].uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
    contexts[who].uc_link = next;
    makecontext(&contexts[who], (void (*)(void))function, 1, who);
}

static __attribute__((noinline)) void take_turns(char *first, char *second, int rounds)
{
    prepare(0, body, first, &home);
    prepare(1, body, second, &home);
    for (int turn = 0; turn < 2 * rounds; turn++)
        swapcontext(&home, &contexts[turn % 2]);
}

static __attribute__((noinline)) void in_locals(void)
{
    int below = 1;
    char stacks[2][SIZE];
    take_turns(stacks[0], stacks[1], 2); /* which leaves both unfinished */
    leaf(below);
}

static void brief(int who)
{
    leaf(who);
}

static void jumper(int who)
{
    if (!setjmp(forth))
        longjmp(back, 1);
    leaf(who);
    setcontext(&home);
}

int main(void)
{
    char *heap[2] = {malloc(SIZE), malloc(SIZE)};
    take_turns(neighbours[1], neighbours[0], 3);
    take_turns(heap[0], heap[1], 3);
    in_locals();

    prepare(0, brief, neighbours[1], &contexts[1]);
    prepare(1, jumper, neighbours[0], NULL);
    if (!setjmp(back))
        swapcontext(&home, &contexts[0]);
    static int is_done;
    getcontext(&home);
    if (!is_done++)
        longjmp(forth, 1);
    free(heap[0]);
    free(heap[1]);
    printf("%d\n", total);
    return 0;
}
