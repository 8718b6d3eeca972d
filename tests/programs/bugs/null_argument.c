/* Converts an argument that was not given. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int times = 1;
#ifdef FIXED
    if (argc > 1)
#endif
        times = atoi(argv[1]); /* bug: fault */
    for (int i = 0; i < times; i++)
        puts("hello");
    return 0;
}
