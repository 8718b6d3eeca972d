/* A bubble sort whose last comparison has no right-hand neighbour. */
#include <stdio.h>

static void sort(int a[], int n)
{
    for (int pass = 0; pass < n - 1; pass++)
#ifdef FIXED
        for (int j = 0; j < n - pass - 1; j++)
#else
        for (int j = 0; j < n - pass; j++)
#endif
            if (a[j] > a[j + 1]) { /* bug: out-of-bounds values */
                int larger = a[j];
                a[j] = a[j + 1];
                a[j + 1] = larger;
            }
}

int main(void)
{
    int values[6] = {31, 4, 15, 9, 26, 5};
    sort(values, 6);
    printf("%d to %d\n", values[0], values[5]);
    return 0;
}
