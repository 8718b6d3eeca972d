/* A table's row takes its width from an argument that is not there. */
#include <stdio.h>

int main(void)
{
    char row[32];
    for (int n = 1; n <= 3; n++) {
#ifdef FIXED
        snprintf(row, sizeof row, "%*d", 4, n * n);
#else
        snprintf(row, sizeof row, "%*d", n * n); /* bug: uninitialized-read */
#endif
        puts(row);
    }
    return 0;
}
