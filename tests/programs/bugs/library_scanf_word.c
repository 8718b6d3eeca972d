/* Reads a word of any length. */
#include <stdio.h>
#include <string.h>

/* stdin: internationalization */

int main(void)
{
    char word[12];
    printf("Word: ");
#ifdef FIXED
    scanf("%11s", word);
#else
    scanf("%s", word); /* bug: out-of-bounds word */
#endif
    printf("%zu letters\n", strlen(word));
    return 0;
}
