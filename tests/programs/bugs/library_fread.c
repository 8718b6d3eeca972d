/* Gives fread the size in bytes as the number of items. */
#include <stdio.h>

/* stdin: 0123456789abcdefghijklm */

int main(void)
{
    int header[4];
#ifdef FIXED
    size_t got = fread(header, sizeof(int), 4, stdin);
#else
    size_t got = fread(header, sizeof(int), sizeof header, stdin); /* bug: out-of-bounds header */
#endif
    if (got < 4)
        return 1;
    printf("magic %x\n", header[0]);
    return 0;
}
