/* A format asks for one number more than it gets. */
#include <stdio.h>

static void report(int passed, int students)
{
#ifdef FIXED
    printf("%d of %d passed\n", passed, students);
#else
    printf("%d of %d passed\n", passed); /* bug: uninitialized-read */
#endif
}

int main(void)
{
    report(17, 20);
    return 0;
}
