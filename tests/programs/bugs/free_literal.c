/* Frees a name that is sometimes a string literal. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *name_or_default(const char *given)
{
    if (*given)
        return strdup(given);
#ifdef FIXED
    return strdup("anonymous");
#else
    return "anonymous";
#endif
}

int main(void)
{
    char *name = name_or_default("");
    puts(name);
    free(name); /* bug: bad-free */
    return 0;
}
