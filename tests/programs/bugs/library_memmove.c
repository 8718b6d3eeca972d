/* Removes an element, and moves one too many down. */
#include <stdio.h>
#include <string.h>

static void remove_at(int *a, int count, int at)
{
#ifdef FIXED
    memmove(a + at, a + at + 1, (count - at - 1) * sizeof *a);
#else
    memmove(a + at, a + at + 1, (count - at) * sizeof *a); /* bug: out-of-bounds queue */
#endif
}

int main(void)
{
    int queue[5] = {10, 20, 30, 40, 50};
    remove_at(queue, 5, 1);
    printf("%d\n", queue[1]);
    return 0;
}
