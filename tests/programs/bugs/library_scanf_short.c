/* Reads an int into a short. */
#include <stdio.h>

/* stdin: 21 */

int main(void)
{
    short year = 2000, age = 0;
    printf("Age: ");
#ifdef FIXED
    scanf("%hd", &age);
#else
    scanf("%d", &age); /* bug: out-of-bounds age */
#endif
    printf("born in %d\n", year - age);
    return 0;
}
