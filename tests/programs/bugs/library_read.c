/* Reads a block at an offset, without taking the offset from the size. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* stdin: abcdefghijklmnopqrst */

int main(void)
{
    char buffer[16] = "> ";
    size_t used = strlen(buffer);
#ifdef FIXED
    ssize_t got = read(0, buffer + used, sizeof buffer - used);
#else
    ssize_t got = read(0, buffer + used, sizeof buffer); /* bug: out-of-bounds buffer */
#endif
    printf("%zd bytes\n", got);
    return 0;
}
