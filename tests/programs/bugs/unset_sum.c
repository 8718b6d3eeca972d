/* Adds to a sum that never started at 0. */
#include <stdio.h>

static int sum_to(int n)
{
#ifdef FIXED
    int sum = 0;
#else
    int sum;
#endif
    for (int i = 1; i <= n; i++)
        sum += i; /* bug: uninitialized-read sum */
    return sum;
}

int main(void)
{
    printf("%d\n", sum_to(10));
    return 0;
}
