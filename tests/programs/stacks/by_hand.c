/* Correct switches in assembly, with the lab's switch_to. */
#include <stdio.h>
#include <stdlib.h>

enum { SAVED = sizeof(void *) == 4 ? 4 : 6, WORDS = 256 };

void switch_to(void **save, void *resume);
void call_on(void *top, void (*function)(void));

#ifdef __i386__
__asm__(".pushsection .text; .type call_on, @function; call_on: push %ebp; mov %esp,%ebp\n"
        "mov 8(%ebp),%esp; call *12(%ebp); leave; ret; .size call_on, . - call_on; .popsection");
#else
__asm__(".pushsection .text; .type call_on, @function; call_on: push %rbp; mov %rsp,%rbp\n"
        "mov %rdi,%rsp; call *%rsi; leave; ret; .size call_on, . - call_on; .popsection");
#endif

struct task {
    _Alignas(16) void *stack[WORDS];
    void *sp;
};

static struct task tasks[2], *running, *next;
static void *main_sp;
static int *shared, total;

static __attribute__((noinline)) void leaf(void)
{
    total += ++*shared;
}

static void task(void)
{
    for (int n = 0;; n++) {
        struct task *self = running;
        leaf();
        running = next;
        next = NULL;
        switch_to(&self->sp, running ? running->sp : main_sp);
    }
}

/* Leaves no word for the task's return address. */
static void prepare(struct task *fresh)
{
    fresh->stack[WORDS - 1] = task;
    fresh->sp = &fresh->stack[WORDS - 1 - SAVED];
}

static __attribute__((noinline)) void take_turns(struct task *first, struct task *second)
{
    int low = 0;
    shared = &low;
    prepare(first);
    prepare(second);
    for (int round = 0; round < 2; round++) {
        running = first;
        next = second;
        switch_to(&main_sp, first->sp);
    }
    shared = &total;
}

int main(void)
{
    struct task local, *block = malloc(sizeof *block);
    take_turns(&tasks[1], &tasks[0]);
    take_turns(&local, block);
    take_turns(&tasks[0], &tasks[1]);
    static _Alignas(16) char spare[1024];
    for (int round = 0; round < 2; round++)
        call_on(spare + sizeof spare, leaf);
    printf("%d\n", total);
    return 0;
}
