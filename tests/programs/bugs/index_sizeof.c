/* Takes an array's size in bytes for its number of elements. */
#include <stdio.h>

int main(void)
{
    int prices[8] = {3, 9, 4, 12, 7, 1, 8, 5};
#ifdef FIXED
    int count = sizeof prices / sizeof prices[0];
#else
    int count = sizeof prices;
#endif
    int highest = 0;
    for (int i = 0; i < count; i++)
        if (prices[i] > highest) /* bug: out-of-bounds prices */
            highest = prices[i];
    printf("%d\n", highest);
    return 0;
}
