/* Multiplies a matrix and a vector into a block fresh from malloc. */
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int matrix[2][2] = {{1, 2}, {3, 4}}, vector[2] = {5, 6};
#ifdef FIXED
    int *result = calloc(2, sizeof(int));
#else
    int *result = malloc(2 * sizeof(int));
#endif
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            result[i] += matrix[i][j] * vector[j]; /* bug: uninitialized-read */
    printf("%d %d\n", result[0], result[1]);
    free(result);
    return 0;
}
