/* Handlers whose signals come at the same instruction in every run, so that GDB can follow. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

static sigjmp_buf way_out;
static char spare_stack[1 << 16];
static int locked[1024] __attribute__((aligned(4096)));
static int total;

static int twice(int value)
{
    int result = 2 * value;
    return result;
}

static void plain(int number)
{
    int doubled = twice(number);
    total += doubled;
}

static void nesting(int number, siginfo_t *info, void *context)
{
    int code = info->si_code;
    raise(SIGUSR1);
    total += code + number + (context != NULL);
}

static void unlock(int number, siginfo_t *info, void *context)
{
    int index = (int)((int *)info->si_addr - locked);
    mprotect(locked, sizeof locked, PROT_READ | PROT_WRITE);
    total += index + number + (context != NULL);
}

static void escape(int number)
{
    siglongjmp(way_out, number);
}

static int store(int index)
{
    int kept = index + 1;
    locked[index] = kept;
    return kept;
}

static int divide(int dividend, int divisor)
{
    return dividend / divisor;
}

static void with_info(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    sigaction(number, &action, NULL);
}

int main(void)
{
    stack_t spare = {.ss_sp = spare_stack, .ss_size = sizeof spare_stack};
    sigaltstack(&spare, NULL);
    signal(SIGUSR1, plain);
    raise(SIGUSR1);
    for (int round = 0; round < 2; round++) {
        with_info(SIGUSR2, nesting, round ? SA_ONSTACK : 0);
        raise(SIGUSR2);
        with_info(SIGSEGV, unlock, round ? SA_ONSTACK : 0);
        mprotect(locked, sizeof locked, PROT_NONE);
        total += store(7);
    }
    signal(SIGFPE, escape);
    if (!sigsetjmp(way_out, 1))
        total = divide(total, 0);
    printf("%d\n", twice(total));
    return 0;
}
