/* Walks an array with a pointer, up to and including its end. */
#include <stdio.h>

int main(void)
{
    short samples[6] = {3, -1, 4, -1, 5, -9};
    short *end = samples + 6;
    int positive = 0;
#ifdef FIXED
    for (short *p = samples; p < end; p++)
#else
    for (short *p = samples; p <= end; p++)
#endif
        if (*p > 0) /* bug: out-of-bounds samples */
            positive++;
    printf("%d\n", positive);
    return 0;
}
