/* Returns a pointer into a local copy of its argument. */
#include <stdio.h>
#include <string.h>

static const char *extension_of(const char *path)
{
#ifdef FIXED
    static char copy[32];
#else
    char copy[32];
#endif
    strcpy(copy, path);
    return strchr(copy, '.');
}

int main(void)
{
    const char *extension = extension_of("essay.txt");
    if (strcmp(extension, ".txt") == 0) /* bug: dangling-pointer copy */
        puts("plain text");
    return 0;
}
