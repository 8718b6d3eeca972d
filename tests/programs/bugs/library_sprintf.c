/* Formats a date in ten characters, and a NUL. */
#include <stdio.h>

static void print_date(int year, int month, int day)
{
#ifdef FIXED
    char date[36];
#else
    char date[10];
#endif
    sprintf(date, "%04d-%02d-%02d", year, month, day); /* bug: out-of-bounds date */
    puts(date);
}

int main(void)
{
    print_date(1969, 7, 20);
    return 0;
}
