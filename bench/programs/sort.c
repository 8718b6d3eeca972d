/* Callback-heavy: qsort on n numbers. */
#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

int main(int argc, char **argv)
{
    int count = argc < 2 ? 1 : atoi(argv[1]);
    int *numbers = calloc(count, sizeof *numbers);
    for (int i = 0; i < count; i++)
        numbers[i] = i * 7919 % 10007;
    qsort(numbers, count, sizeof *numbers, compare);
    free(numbers);
    return 0;
}
