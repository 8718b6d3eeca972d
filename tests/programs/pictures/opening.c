/* A long value, a recursion that is folded, and a library call that ends its line. */
#include <string.h>

int fact(int n)
{
    return n < 2 ? 1 : n * fact(n - 1);
}

void copy(const char *text)
{
    char small[4];
    strcpy(small, text);
    small[0] = 0;
}

int main(void)
{
    int big[10][10];
    for (int i = 0; i < 100; i++)
        big[i / 10][i % 10] = 1000 + i;
    fact(12);
    copy("longer than any frame has room for");
    return big[0][0];
}
