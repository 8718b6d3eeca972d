/* Adds up a matrix with its two sizes exchanged. */
#include <stdio.h>

#define ROWS    2
#define COLUMNS 3

int main(void)
{
    int sales[ROWS][COLUMNS] = {{5, 7, 2}, {4, 1, 9}};
    int total = 0;
    for (int i = 0; i < COLUMNS; i++)
        for (int j = 0; j < ROWS; j++)
#ifdef FIXED
            total += sales[j][i];
#else
            total += sales[i][j]; /* bug: out-of-bounds sales */
#endif
    printf("%d\n", total);
    return 0;
}
