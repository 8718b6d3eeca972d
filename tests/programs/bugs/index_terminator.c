/* Reverses a word into an array with no room for the NUL. */
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *word = "stack";
#ifdef FIXED
    char backward[6];
#else
    char backward[5];
#endif
    int length = strlen(word);
    for (int i = 0; i < length; i++)
        backward[i] = word[length - 1 - i];
    backward[length] = '\0'; /* bug: out-of-bounds backward */
    puts(backward);
    return 0;
}
