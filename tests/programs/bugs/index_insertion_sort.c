/* An insertion sort that looks at an element before it checks the index. */
#include <stdio.h>

int main(void)
{
    int cards[5] = {8, 3, 11, 2, 7};
    for (int i = 1; i < 5; i++) {
        int card = cards[i], j = i - 1;
#ifdef FIXED
        while (j >= 0 && cards[j] > card) {
#else
        while (cards[j] > card && j >= 0) { /* bug: out-of-bounds cards */
#endif
            cards[j + 1] = cards[j];
            j--;
        }
        cards[j + 1] = card;
    }
    printf("lowest %d\n", cards[0]);
    return 0;
}
