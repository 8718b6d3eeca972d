/* Appends to a string that was never begun. */
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *words[] = {"to ", "be ", "or ", "not"};
#ifdef FIXED
    char sentence[64] = "";
#else
    char sentence[64];
#endif
    for (int i = 0; i < 4; i++)
        strcat(sentence, words[i]); /* bug: uninitialized-read sentence */
    puts(sentence);
    return 0;
}
