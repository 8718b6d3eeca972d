/* Takes an array of characters for a string. */
#include <stdio.h>
#include <string.h>

int main(void)
{
#ifdef FIXED
    char vowels[] = {'a', 'e', 'i', 'o', 'u', '\0'};
#else
    char vowels[] = {'a', 'e', 'i', 'o', 'u'};
#endif
    size_t count = strlen(vowels); /* bug: out-of-bounds vowels */
    for (size_t i = 0; i < count; i++)
        putchar(vowels[i]);
    putchar('\n');
    return 0;
}
