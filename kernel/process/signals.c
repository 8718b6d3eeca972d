/* A set of signals is 64 bits, with signal 1 in bit 0. */
#include "kernel/process/signals.h"

#include "kernel/process/space.h"

#define SIGNAL_BIT(signal) (1ull << ((signal)-1))
#define UNSTOPPABLE        (SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP))

/* These end no program. Some would suspend it, but nobody could wake it again. */
#define HARMLESS                                                                                   \
    (SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) | SIGNAL_BIT(SIGWINCH) |       \
     SIGNAL_BIT(SIGSTOP) | SIGNAL_BIT(SIGTSTP) | SIGNAL_BIT(SIGTTIN) | SIGNAL_BIT(SIGTTOU))

/* The C library catches these two for itself before it starts a thread. */
#define LIBRARY_SIGNALS (SIGNAL_BIT(32) | SIGNAL_BIT(33))

enum { SIG_DFL, SIG_IGN };
enum { SIG_BLOCK, SIG_UNBLOCK, SIG_SETMASK };

static uint64_t ignored, blocked, pending;

void signals_reset(void)
{
    ignored = blocked = pending = 0;
}

static void deliver(const struct call *call)
{
    pending &= ~(ignored | HARMLESS);
    for (int signal = 1; signal <= LAST_SIGNAL; signal++)
        if (pending & ~blocked & SIGNAL_BIT(signal))
            process_end(call->frame, (struct outcome){.ending = ENDED_BY_SIGNAL, .code = signal});
}

/* An action is a handler, flags and a restorer, each a word, and then a set. */
static bool write_action(const struct call *call, uintptr_t address, int64_t handler)
{
    int64_t words[5] = {handler};
    return call_write_numbers(address, words, 3 + sizeof blocked / call->word, call->word);
}

intptr_t sys_rt_sigaction(const struct call *call)
{
    uint32_t signal = (uint32_t)call->argument[0];
    if (signal < 1 || signal > LAST_SIGNAL)
        return -EINVAL;
    uint64_t bit = SIGNAL_BIT(signal);
    int64_t old = ignored & bit ? SIG_IGN : SIG_DFL;
    if (call->argument[1]) {
        int64_t handler;
        if (!call_read_numbers(&handler, call->argument[1], 1, call->word))
            return -EFAULT;
        if (bit & UNSTOPPABLE)
            return -EINVAL;
        if (handler != SIG_DFL && handler != SIG_IGN && !(bit & LIBRARY_SIGNALS))
            return -ENOSYS;
        ignored = handler == SIG_IGN ? ignored | bit : ignored & ~bit;
        deliver(call);
    }
    return !call->argument[2] || write_action(call, call->argument[2], old) ? 0 : -EFAULT;
}

/* The caller's sets hold the low `size` bytes. */
static intptr_t change_blocked(const struct call *call, size_t size)
{
    uint32_t how = (uint32_t)call->argument[0];
    uint64_t old = blocked;
    if (call->argument[1]) {
        uint64_t set = 0;
        if (!process_read(&set, call->argument[1], size))
            return -EFAULT;
        if (how > SIG_SETMASK)
            return -EINVAL;
        blocked = how == SIG_BLOCK ? old | set : how == SIG_UNBLOCK ? old & ~set : set;
        blocked &= ~UNSTOPPABLE;
        deliver(call);
    }
    return !call->argument[2] || space_write(call->argument[2], &old, size) ? 0 : -EFAULT;
}

intptr_t sys_rt_sigprocmask(const struct call *call)
{
    return change_blocked(call, sizeof blocked);
}

/* i386's swapcontext still uses this older call. */
intptr_t sys_sigprocmask(const struct call *call)
{
    return change_blocked(call, sizeof(uint32_t));
}

intptr_t sys_kill(const struct call *call)
{
    int target = (int)call->argument[0];
    uint32_t signal = (uint32_t)call->argument[1];
    if (signal > LAST_SIGNAL)
        return -EINVAL;
    if (target != PROCESS_ID && target != -PROCESS_ID && target != 0)
        return -ESRCH;
    if (signal > 0)
        pending |= SIGNAL_BIT(signal);
    deliver(call);
    return 0;
}

intptr_t sys_tgkill(const struct call *call)
{
    return sys_kill(CALL_WITH(call, call->argument[1], call->argument[2]));
}
