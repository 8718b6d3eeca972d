/* Copies a name into too small an array. */
#include <stdio.h>
#include <string.h>

int main(void)
{
    int age = 19;
#ifdef FIXED
    char name[16];
#else
    char name[8];
#endif
    const char *given = "Bartholomew";
    strcpy(name, given); /* bug: out-of-bounds name */
    printf("%s is %d\n", name, age);
    return 0;
}
