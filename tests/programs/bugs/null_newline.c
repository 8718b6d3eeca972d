/* Cuts the newline from a line that was too long to have one. */
#include <stdio.h>
#include <string.h>

/* stdin: a rather long line */

int main(void)
{
    char line[8];
    if (!fgets(line, sizeof line, stdin))
        return 1;
    char *newline = strchr(line, '\n');
#ifdef FIXED
    if (newline)
#endif
        *newline = '\0'; /* bug: fault */
    puts(line);
    return 0;
}
