/* Counts throws of a die in an array that was not cleared. */
#include <stdio.h>

int main(void)
{
    int throws[8] = {3, 6, 1, 3, 5, 2, 4, 3};
#ifdef FIXED
    int counts[6] = {0};
#else
    int counts[6];
#endif
    for (int i = 0; i < 8; i++)
        counts[throws[i] - 1]++; /* bug: uninitialized-read counts */
    printf("%d threes\n", counts[2]);
    return 0;
}
