/* Tells fgets of more room than there is. */
#include <stdio.h>

/* stdin: the quick brown fox jumps */

#define LONGEST 80

char line[20];

int main(void)
{
#ifdef FIXED
    fgets(line, sizeof line, stdin);
#else
    fgets(line, LONGEST, stdin); /* bug: out-of-bounds line */
#endif
    int words = 1;
    for (int i = 0; line[i]; i++)
        words += line[i] == ' ';
    printf("%d words\n", words);
    return 0;
}
