/* Looks for the lowest in the whole array, of which a part was read. */
#include <stdio.h>

/* stdin: 7 3 9 */

int main(void)
{
    int times[8], count = 0;
    while (count < 8 && scanf("%d", &times[count]) == 1)
        count++;
    int best = 1000;
#ifdef FIXED
    for (int i = 0; i < count; i++)
#else
    for (int i = 0; i < 8; i++)
#endif
        if (times[i] < best) /* bug: uninitialized-read times */
            best = times[i];
    printf("%d\n", best);
    return 0;
}
