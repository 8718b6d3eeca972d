/* Hands back where a number ended, in a line that is gone. */
#include <stdio.h>
#include <stdlib.h>

/* stdin: 12kg */

static long read_amount(char **unit)
{
#ifdef FIXED
    static char line[32];
#else
    char line[32];
#endif
    if (!fgets(line, sizeof line, stdin))
        exit(1);
    return strtol(line, unit, 10);
}

int main(void)
{
    char *unit;
    long amount = read_amount(&unit);
    if (*unit == 'k') /* bug: dangling-pointer|dead-frame-access line */
        amount *= 1000;
    printf("%ld grams\n", amount);
    return 0;
}
