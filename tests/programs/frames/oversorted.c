/* qsort is told of more elements than there are, and shuffles main's return address among them. */
#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    static int calls;
    if (++calls == 40)
        exit(0);
    return left != right;
}

int main(void)
{
    long numbers[2] = {0};
    qsort(numbers, 32, sizeof *numbers, compare);
}
