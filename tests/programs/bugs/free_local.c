/* A function frees its argument, which is the caller's local array. */
#include <stdio.h>
#include <stdlib.h>

static int sum_and_release(int *numbers, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += numbers[i];
#ifndef FIXED
    free(numbers); /* bug: bad-free dice */
#endif
    return sum;
}

int main(void)
{
    int dice[3] = {2, 6, 3};
    printf("%d\n", sum_and_release(dice, 3));
    return 0;
}
