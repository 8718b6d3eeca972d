/* Uses a search's -1 as an index. */
#include <stdio.h>

static int find(const int *codes, int n, int code)
{
    for (int i = 0; i < n; i++)
        if (codes[i] == code)
            return i;
    return -1;
}

int main(void)
{
    int codes[3] = {101, 205, 330};
    int stock[3] = {5, 0, 12};
    int at = find(codes, 3, 204);
#ifdef FIXED
    if (at >= 0)
#endif
        stock[at]--; /* bug: out-of-bounds stock */
    printf("%d\n", stock[0]);
    return 0;
}
