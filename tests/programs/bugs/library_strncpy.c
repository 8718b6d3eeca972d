/* Prints a prefix that strncpy left without a NUL. */
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *course = "COMP2310";
    char subject[4];
    strncpy(subject, course, sizeof subject);
#ifdef FIXED
    printf("subject %.4s\n", subject);
#else
    printf("subject %s\n", subject); /* bug: out-of-bounds subject */
#endif
    return 0;
}
