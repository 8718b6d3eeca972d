/* Sends, blocks, waits for and catches signals in every usual way. */
#define _GNU_SOURCE
#include "check.h"

#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__
enum { PC = REG_RIP, ACCUMULATOR = REG_RAX };
#else
enum { PC = REG_EIP, ACCUMULATOR = REG_EAX };
#endif

static volatile sig_atomic_t caught;
static sigjmp_buf way_out;
static char spare_stack[1 << 16];
static char *volatile page;

static void install(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    sigaction(number, &action, NULL);
}

static void count(int number)
{
    caught += number > 0;
}

static void tell(int number, siginfo_t *info, void *context)
{
    sigset_t now;
    stack_t stack;
    sigprocmask(SIG_BLOCK, NULL, &now);
    sigaltstack(NULL, &stack);
    printf("signal %d, code %d, value %d, blocked %d, was %d, stack %d, rounding %d\n", number,
           info->si_code, info->si_code == SI_QUEUE ? info->si_value.sival_int : 0,
           sigismember(&now, number), sigismember(&((ucontext_t *)context)->uc_sigmask, number),
           stack.ss_flags, fegetround());
}

static void nest(int number)
{
    int local = number;
    raise(SIGUSR2);
    printf("back in %d\n", local);
}

static void sending(void)
{
    sigset_t both, pending, none;
    struct sigaction old;
    install(SIGUSR1, tell, 0);
    install(SIGUSR2, tell, SA_NODEFER);
    fesetround(FE_UPWARD);
    SHOW(raise(SIGUSR1));
    SHOW(fegetround());
    SHOW(kill(getpid(), SIGUSR2));
    SHOW(sigqueue(getpid(), SIGUSR1, (union sigval){42}));
    sigemptyset(&none);
    both = none;
    sigaddset(&both, SIGUSR1);
    sigaddset(&both, SIGUSR2);
    sigprocmask(SIG_BLOCK, &both, NULL);
    raise(SIGUSR1);
    raise(SIGUSR1);
    sigpending(&pending);
    SHOW(sigismember(&pending, SIGUSR1));
    SHOW(sigsuspend(&none));
    raise(SIGUSR2);
    SHOW(sigwaitinfo(&both, NULL));
    SHOW(sigtimedwait(&both, NULL, &(struct timespec){0, 1000}));
    raise(SIGUSR1);
    raise(SIGUSR2);
    SHOW(sigprocmask(SIG_UNBLOCK, &both, NULL));
    signal(SIGHUP, nest);
    raise(SIGHUP);
    install(SIGUSR1, tell, SA_RESETHAND);
    raise(SIGUSR1);
    sigaction(SIGUSR1, NULL, &old);
    SHOW(old.sa_handler == SIG_DFL);
    SHOW(signal(SIGKILL, count));
}

static void escape(int number, siginfo_t *info, void *context)
{
    tell(number, info, context);
    siglongjmp(way_out, 1);
}

static void unlock(int number, siginfo_t *info, void *context)
{
    tell(number, info, context);
    SHOW((char *)info->si_addr - page);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

static void skip(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    SHOW(registers[PC] == (greg_t)info->si_addr);
    registers[PC] += 2;
    registers[ACCUMULATOR] = number;
}

static int touch(int index)
{
    int kept = index;
    page[index] = 1;
    return kept;
}

static int dig(int depth)
{
    volatile char room[1 << 16];
    room[0] = 1;
    return depth < 0 ? 0 : dig(depth + 1) + room[0];
}

static void faults(void)
{
    volatile int zero = 0;
    int answer;
    page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    install(SIGSEGV, unlock, 0);
    SHOW(touch(7));
    install(SIGILL, skip, 0);
    __asm__ volatile("ud2" : "=a"(answer));
    SHOW(answer);
    install(SIGFPE, escape, 0);
    if (!sigsetjmp(way_out, 1))
        SHOW(answer / zero);
    munmap(page, 4096);
    install(SIGSEGV, escape, SA_ONSTACK);
    if (!sigsetjmp(way_out, 1))
        SHOW(strlen(page));
    SHOW(sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = 100}, NULL));
    SHOW(sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL));
    if (!sigsetjmp(way_out, 1))
        dig(0);
    install(SIGUSR1, tell, SA_ONSTACK);
    raise(SIGUSR1);
}

static void timers(void)
{
    struct timespec rest;
    double sum = 0;
    signal(SIGALRM, count);
    signal(SIGVTALRM, count);
    SHOW(alarm(100));
    SHOW(alarm(0));
    ualarm(2000, 2000);
    for (int i = 0; caught < 3 || i < 1000; i++)
        sum += i < 1000 ? 0.5 : 0;
    SHOW(sum);
    SHOW(pause());
    SHOW(nanosleep(&(struct timespec){1000, 0}, &rest));
    SHOW(rest.tv_sec > 900);
    ualarm(0, 0);
    caught = 0;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 2000}}, NULL);
    while (!caught)
        continue;
}

int main(void)
{
    sending();
    faults();
    timers();
    signal(SIGALRM, SIG_DFL);
    ualarm(1000, 0);
    pause();
}
