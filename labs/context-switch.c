/* How can two functions take turns?
 *
 * Each gets a stack of its own. switch_to is called on one stack
 * and returns on the other, so count's frame waits, with n in it,
 * while main runs. main fakes the frame that the first switch pops.
 */
#include <stdio.h>

enum { SAVED = sizeof(void *) == 4 ? 4 : 6, WORDS = 64 };

void switch_to(void **save, void *resume); /* in the .S file */

_Alignas(16) void *count_stack[WORDS];
void *main_sp, *count_sp;
int latest;

void yield(int value)
{
    latest = value;
    switch_to(&count_sp, main_sp);
}

void count(void)
{
    for (int n = 10;; n += 10)
        yield(n);
}

int main(void)
{
    count_stack[WORDS - 2] = count; /* for the first RET */
    count_sp = &count_stack[WORDS - 2 - SAVED];
    for (int round = 1; round <= 2; round++) {
        switch_to(&main_sp, count_sp);
        printf("round %d: %d\n", round, latest);
    }
    return 0;
}
