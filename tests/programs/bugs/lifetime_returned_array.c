/* Returns a local array. gcc returns a null pointer instead. */
#include <stdio.h>

static int *first_squares(void)
{
#ifdef FIXED
    static int squares[4];
#else
    int squares[4];
#endif
    for (int i = 0; i < 4; i++)
        squares[i] = i * i;
    return squares;
}

int main(void)
{
    int *table = first_squares();
    int last = table[3]; /* bug: fault|dead-frame-access|dangling-pointer */
    printf("%d\n", last);
    return 0;
}
