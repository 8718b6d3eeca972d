/* Looks up the length of a month by its number. */
#include <stdio.h>

/* stdin: 12 */

static const int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

int main(void)
{
    int month;
    if (scanf("%d", &month) != 1 || month < 1 || month > 12)
        return 1;
#ifdef FIXED
    int length = days[month - 1];
#else
    int length = days[month]; /* bug: out-of-bounds days */
#endif
    printf("%d days\n", length);
    return 0;
}
