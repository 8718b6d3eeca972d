/* Gives scanf a variable's value, not its address. */
#include <stdio.h>

/* stdin: 5 */

int main(void)
{
    int count = 0;
    printf("Count: ");
#ifdef FIXED
    scanf("%d", &count);
#else
    scanf("%d", count); /* bug: fault */
#endif
    printf("%d\n", count);
    return 0;
}
