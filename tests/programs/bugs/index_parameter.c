/* Passes the address of one parameter to a function that wants two numbers. */
#include <stdio.h>

static int sum(const int *numbers, int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += numbers[i]; /* bug: out-of-bounds width */
    return total;
}

static int perimeter(int width, int height)
{
#ifdef FIXED
    return 2 * sum((int[]){width, height}, 2);
#else
    return 2 * sum(&width, 2);
#endif
}

int main(void)
{
    printf("%d\n", perimeter(3, 4));
    return 0;
}
