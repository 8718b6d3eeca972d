/* Copies a struct, and frees the one string through both. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct note {
    char *text;
};

int main(void)
{
    struct note first = {strdup("buy milk")};
    struct note second = first;
#ifdef FIXED
    second.text = strdup(first.text);
#endif
    puts(second.text);
    free(first.text);
    free(second.text); /* bug: bad-free */
    return 0;
}
