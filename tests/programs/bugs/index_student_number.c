/* Uses a student's number as an index, hundreds of elements too far. */
#include <stdio.h>

#define FIRST_NUMBER 200

static void attend(int *roll, int number)
{
#ifdef FIXED
    roll[number - FIRST_NUMBER] += 1;
#else
    roll[number] += 1; /* bug: out-of-bounds present */
#endif
}

int main(void)
{
    int present[30] = {0};
    attend(present, FIRST_NUMBER + 3);
    attend(present, FIRST_NUMBER + 17);
    printf("%d\n", present[3]);
    return 0;
}
