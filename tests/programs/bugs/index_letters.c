/* Counts letters, and takes a capital for a small one. */
#include <ctype.h>
#include <stdio.h>

int main(void)
{
    const char *text = "Mississippi";
    int counts[26] = {0};
    for (int i = 0; text[i]; i++) {
#ifdef FIXED
        int letter = tolower(text[i]) - 'a';
#else
        int letter = text[i] - 'a';
#endif
        counts[letter]++; /* bug: out-of-bounds counts */
    }
    printf("%d times s\n", counts['s' - 'a']);
    return 0;
}
