/* Keeps a local's address in a global, and reads it from a later call. */
#include <stdio.h>

struct settings {
    int width, height;
};

static struct settings *current;

static void set_up(void)
{
#ifdef FIXED
    static struct settings defaults = {80, 24};
#else
    struct settings defaults = {80, 24};
#endif
    current = &defaults;
}

static int area(void)
{
    int margins[4] = {1, 1, 2, 2};
    int width = current->width; /* bug: dangling-pointer|dead-frame-access defaults */
    width -= margins[0] + margins[1];
    return width * current->height;
}

int main(void)
{
    set_up();
    printf("%d\n", area());
    return 0;
}
