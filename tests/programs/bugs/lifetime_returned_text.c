/* Returns what strcpy returns: a local array, which only printf reads. */
#include <stdio.h>
#include <string.h>

static char *grade_of(int mark)
{
#ifdef FIXED
    static char grade[16];
#else
    char grade[16];
#endif
    return strcpy(grade, mark >= 50 ? "passed" : "failed");
}

int main(void)
{
    char *grade = grade_of(64);
    printf("You %s.\n", grade); /* bug: dangling-pointer grade */
    return 0;
}
