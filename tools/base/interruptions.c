/* A mask is one thread's, and is what children inherit. The handler is for GLib's idle threads,
 * to which the signal goes instead. */
#include "tools/base/interruptions.h"

#include <glib.h>
#include <signal.h>

static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static struct sigaction former_actions[G_N_ELEMENTS(numbers)];
static sigset_t former_mask;
static volatile sig_atomic_t arrived;

static void note_arrival(int number)
{
    arrived = number;
}

void interruptions_defer(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &former_mask);
    arrived = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = note_arrival}, &former_actions[i]);
}

void interruptions_resume(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], &former_actions[i], NULL);
    pthread_sigmask(SIG_SETMASK, &former_mask, NULL);
    if (arrived)
        raise(arrived);
}
