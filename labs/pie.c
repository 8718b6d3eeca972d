/* How does code that may load anywhere find its data?
 *
 * i386 code cannot name eip, so it calls __x86.get_pc_thunk, which
 * reads its own return address. The data lies a fixed distance from
 * there. printf is reached through the PLT, on i386 with ebx at
 * the GOT. x86-64 needs no thunk: it addresses relative to rip.
 * Follow it with --show steps.
 */
// framewalk: -fpie -pie
#include <stdio.h>

int answer = 42;

void report(void)
{
    printf("the answer is %d\n", answer);
}

int main(void)
{
    report();
    return 0;
}
