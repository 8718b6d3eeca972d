/* Keeps a pointer to a variable of a block that has ended. */
#include <stdio.h>

int main(void)
{
    int price = 120;
    int *to_pay = &price;
#ifdef FIXED
    int reduced;
#endif
    if (price > 100) {
#ifdef FIXED
        reduced = price - 15;
#else
        int reduced = price - 15;
#endif
        to_pay = &reduced;
    }
    printf("%d\n", *to_pay); /* bug: dangling-pointer reduced */
    return 0;
}
