/* Duplicates a string, without room for its NUL. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *duplicate(const char *text)
{
#ifdef FIXED
    char *copy = malloc(strlen(text) + 1);
#else
    char *copy = malloc(strlen(text));
#endif
    strcpy(copy, text); /* bug: out-of-bounds */
    return copy;
}

int main(void)
{
    char *title = duplicate("Systems");
    puts(title);
    free(title);
    return 0;
}
