/* Averages five marks; the loop takes a sixth. */
#include <stdio.h>

int main(void)
{
    int marks[5] = {72, 85, 64, 90, 58};
    int total = 0;
#ifdef FIXED
    for (int i = 0; i < 5; i++)
#else
    for (int i = 0; i <= 5; i++)
#endif
        total += marks[i]; /* bug: out-of-bounds marks */
    printf("average %.1f\n", total / 5.0);
    return 0;
}
