/* Frees a pointer that has moved along its block. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *text = strdup("  indented");
    char *start = text;
    while (*start == ' ')
        start++;
    puts(start);
#ifdef FIXED
    free(text);
#else
    free(start); /* bug: bad-free */
#endif
    return 0;
}
