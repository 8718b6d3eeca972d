/* Reads numbers up to a 0, however many there are. */
#include <stdio.h>

/* stdin: 4 8 15 16 23 42 0 */

int main(void)
{
    int numbers[4], count = 0, next;
#ifdef FIXED
    while (count < 4 && scanf("%d", &next) == 1 && next != 0)
#else
    while (scanf("%d", &next) == 1 && next != 0)
#endif
        numbers[count++] = next; /* bug: out-of-bounds numbers */
    printf("read %d, first %d\n", count, count ? numbers[0] : 0);
    return 0;
}
