/* Asks malloc for n bytes where n integers are meant. */
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int n = 8;
#ifdef FIXED
    int *powers = malloc(n * sizeof *powers);
#else
    int *powers = malloc(n);
#endif
    for (int i = 0; i < n; i++)
        powers[i] = 1 << i; /* bug: out-of-bounds */
    printf("%d\n", powers[n - 1]);
    free(powers);
    return 0;
}
