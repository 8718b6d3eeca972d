/* Measures a closed path; the last corner's successor is the first. */
#include <stdio.h>
#include <stdlib.h>

struct point {
    int x, y;
};

int main(void)
{
    struct point corners[4] = {{0, 0}, {4, 0}, {4, 3}, {0, 3}};
    int length = 0;
    for (int i = 0; i < 4; i++) {
#ifdef FIXED
        int next = (i + 1) % 4;
#else
        int next = i + 1;
#endif
        length += abs(corners[next].x - corners[i].x); /* bug: out-of-bounds corners */
        length += abs(corners[next].y - corners[i].y);
    }
    printf("%d\n", length);
    return 0;
}
