/* Trims the blanks from the end of a line that holds nothing else. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void trim(char *line)
{
    int end = strlen(line);
#ifdef FIXED
    while (end > 0 && line[end - 1] == ' ')
#else
    while (line[end - 1] == ' ') /* bug: out-of-bounds */
#endif
        end--;
    line[end] = '\0';
}

int main(void)
{
    char *line = strdup("   ");
    trim(line);
    printf("[%s]\n", line);
    free(line);
    return 0;
}
