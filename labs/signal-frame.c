/* Who calls a signal handler, and where does it return to?
 *
 * No CALL leads to on_alarm. The kernel stops wait_for between two
 * instructions, and pushes all its registers as a signal frame. The
 * handler returns to a trampoline, which has the kernel load them.
 */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

volatile sig_atomic_t rung;

void on_alarm(int number)
{
    rung = number;
}

int wait_for(int answer)
{
    while (!rung)
        continue;
    return answer;
}

int main(void)
{
    signal(SIGALRM, on_alarm);
    ualarm(10000, 0); /* in microseconds */
    int answer = wait_for(42);
    printf("signal %d, and still %d\n", rung, answer);
    return 0;
}
