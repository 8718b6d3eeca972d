/* Grows an array, and copies the new size out of the old block. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    int size = 4, larger = 2 * size;
    int *old = calloc(size, sizeof(int));
    int *new = calloc(larger, sizeof(int));
#ifdef FIXED
    memcpy(new, old, size * sizeof(int));
#else
    memcpy(new, old, larger * sizeof(int)); /* bug: out-of-bounds */
#endif
    free(old);
    printf("%d\n", new[0]);
    free(new);
    return 0;
}
