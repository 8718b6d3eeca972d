/* A matrix of rows on the heap, each as long as the matrix is high. */
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int rows = 2, columns = 4;
    int **table = malloc(rows * sizeof *table);
    for (int i = 0; i < rows; i++) {
#ifdef FIXED
        table[i] = malloc(columns * sizeof(int));
#else
        table[i] = malloc(rows * sizeof(int));
#endif
        for (int j = 0; j < columns; j++)
            table[i][j] = (i + 1) * (j + 1); /* bug: out-of-bounds */
    }
    printf("%d\n", table[1][1]);
    for (int i = 0; i < rows; i++)
        free(table[i]);
    free(table);
    return 0;
}
