/* Appends to an array that is only as long as its first text. */
#include <stdio.h>
#include <string.h>

static void greet(const char *name)
{
#ifdef FIXED
    char greeting[32] = "Hello, ";
#else
    char greeting[] = "Hello, ";
#endif
    strcat(greeting, name); /* bug: out-of-bounds greeting */
    puts(greeting);
}

int main(void)
{
    greet("Ada");
    return 0;
}
