/* Reads y or n as a string, into one char. */
#include <stdio.h>

/* stdin: y */

int main(void)
{
    char answer = 'n';
    printf("Again? ");
#ifdef FIXED
    scanf(" %c", &answer);
#else
    scanf("%s", &answer); /* bug: out-of-bounds answer */
#endif
    puts(answer == 'y' ? "once more" : "goodbye");
    return 0;
}
