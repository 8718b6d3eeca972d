/* Makes a table of squares, counting from 1 in an array that counts from 0. */
#include <stdio.h>

int main(void)
{
#ifdef FIXED
    int squares[11];
#else
    int squares[10];
#endif
    int sum = 0;
    for (int n = 1; n <= 10; n++) {
        squares[n] = n * n; /* bug: out-of-bounds squares */
        sum += n * n;
    }
    printf("%d is one of the squares that add up to %d\n", squares[7], sum);
    return 0;
}
