/* Sorts marks into bands of ten; full marks need an eleventh band. */
#include <stdio.h>

#ifdef FIXED
int bands[11];
#else
int bands[10];
#endif
int students;

static void count(int mark)
{
    bands[mark / 10]++; /* bug: out-of-bounds bands */
    students++;
}

int main(void)
{
    int marks[] = {55, 100, 78, 91};
    for (int i = 0; i < 4; i++)
        count(marks[i]);
    printf("%d of %d in the nineties\n", bands[9], students);
    return 0;
}
