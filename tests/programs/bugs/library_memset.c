/* Clears an array of short as though it were one of int. */
#include <stdio.h>
#include <string.h>

static void clear(short *tally, int count)
{
#ifdef FIXED
    memset(tally, 0, count * sizeof *tally);
#else
    memset(tally, 0, count * sizeof(int)); /* bug: out-of-bounds votes */
#endif
}

int main(void)
{
    short votes[6];
    clear(votes, 6);
    votes[2]++;
    printf("%d\n", votes[2]);
    return 0;
}
