/* Sets a copy of a struct, and prints the original. */
#include <stdio.h>

struct size {
    int width, height;
};

#ifdef FIXED
static void make_square(struct size *size, int side)
{
    size->width = size->height = side;
}
#else
static void make_square(struct size size, int side)
{
    size.width = size.height = side;
}
#endif

int main(void)
{
    struct size tile;
#ifdef FIXED
    make_square(&tile, 4);
#else
    make_square(tile, 4);
#endif
    printf("%d\n", tile.width); /* bug: uninitialized-read tile */
    return 0;
}
