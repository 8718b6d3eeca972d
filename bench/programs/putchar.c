/* The shortest library calls: n characters, one at a time. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int count = argc < 2 ? 0 : atoi(argv[1]);
    for (int i = 0; i < count; i++)
        putchar(i % 64 == 63 ? '\n' : '*');
    return 0;
}
