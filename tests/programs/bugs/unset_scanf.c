/* Does not ask whether scanf found a number. */
#include <stdio.h>

/* stdin: twelve */

int main(void)
{
    int quantity;
    printf("How many? ");
#ifdef FIXED
    if (scanf("%d", &quantity) != 1)
        quantity = 0;
#else
    scanf("%d", &quantity);
#endif
    if (quantity > 10) /* bug: uninitialized-read quantity */
        puts("discount");
    return 0;
}
