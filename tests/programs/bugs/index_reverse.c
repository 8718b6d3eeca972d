/* Reverses an array in place, starting one past its end. */
#include <stdio.h>

static void reverse(int *a, int n)
{
    for (int i = 0; i < n / 2; i++) {
#ifdef FIXED
        int j = n - 1 - i;
#else
        int j = n - i;
#endif
        int kept = a[j]; /* bug: out-of-bounds numbers */
        a[j] = a[i];
        a[i] = kept;
    }
}

int main(void)
{
    int numbers[4] = {1, 2, 3, 4};
    reverse(numbers, 4);
    printf("%d\n", numbers[1]);
    return 0;
}
