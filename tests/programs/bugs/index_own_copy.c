/* A string copy written with pointers, into too small an array. */
#include <stdio.h>

static void copy(char *to, const char *from)
{
    while (*from)
        *to++ = *from++; /* bug: out-of-bounds city */
    *to = '\0';
}

int main(void)
{
#ifdef FIXED
    char city[16];
#else
    char city[8];
#endif
    copy(city, "Johannesburg");
    puts(city);
    return 0;
}
