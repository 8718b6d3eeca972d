/* Mistakes with contexts, one for each function, between uses that are correct. */
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { SIZE = 16384 };

static ucontext_t home, context;
static char global_stack[SIZE];
static int *shared, total;
static void **home_frame;

static void start(void (*function)(void), char *stack)
{
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
    context.uc_link = &home;
    makecontext(&context, function, 0);
    swapcontext(&home, &context);
}

static void lend(void)
{
    int lent = 1;
    shared = &lent;
    swapcontext(&context, &home);
}

static void lend_and_wait(void)
{
    lend();
    swapcontext(&context, &home);
}

static void read_after_return(char *stack)
{
    start(lend_and_wait, stack);
    total += *shared;
    swapcontext(&home, &context);
    total += *shared; /* dangling-pointer */
    swapcontext(&home, &context);
}

static void lend_from_home(void)
{
    int lent = 2;
    shared = &lent;
}

static void read_from_home(void)
{
    total += *shared; /* dangling-pointer */
}

static void lend_in_block(void)
{
    {
        int inner = 3;
        shared = &inner;
        swapcontext(&context, &home);
    }
    swapcontext(&context, &home);
}

static void read_after_block(void)
{
    start(lend_in_block, global_stack);
    total += *shared;
    swapcontext(&home, &context);
    total += *shared; /* dangling-pointer */
    swapcontext(&home, &context);
}

static void read_unset(void)
{
    int marks[2];
    marks[0] = 1;
    if (marks[marks[0]]) /* uninitialized-read */
        shared = NULL;
}

static void smash(void)
{
    void **frame = __builtin_frame_address(0), *kept = home_frame[1];
    frame[1] = NULL;      /* return-address-overwritten */
    home_frame[1] = NULL; /* return-address-overwritten */
    home_frame[1] = kept; /* return-address-overwritten */
    setcontext(&home);
}

static void call_smash(void)
{
    smash();
}

static void smash_both(char *stack)
{
    home_frame = __builtin_frame_address(0);
    start(call_smash, stack);
}

/* Giving up a waiting context is no mistake, and its frames go with its stack. */
static void abandon(void)
{
    char *stack = malloc(SIZE);
    start(lend, stack);
    free(stack);
    stack = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    start(lend, stack);
    munmap(stack, SIZE);
}

int main(int argc, char **argv)
{
    char local_stack[SIZE], *block = malloc(SIZE);
    char *stack = argv[1][0] == 'l' ? local_stack : argv[1][0] == 'h' ? block : global_stack;
    abandon();
    read_after_return(stack);
    lend_from_home();
    start(read_from_home, stack);
    read_after_block();
    start(read_unset, stack);
    smash_both(stack);
    free(block);
    return 0;
}
