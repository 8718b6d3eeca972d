/* Fibonacci numbers 0 to n, in a variable-length array of n. */
#include <stdio.h>

/* stdin: 10 */

int main(void)
{
    int n;
    if (scanf("%d", &n) != 1 || n < 2)
        return 1;
#ifdef FIXED
    long fibonacci[n + 1];
#else
    long fibonacci[n];
#endif
    fibonacci[0] = 0;
    fibonacci[1] = 1;
    for (int i = 2; i <= n; i++)
        fibonacci[i] = fibonacci[i - 1] + fibonacci[i - 2]; /* bug: out-of-bounds fibonacci */
    printf("%ld\n", fibonacci[n]);
    return 0;
}
