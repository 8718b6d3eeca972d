/* pthread_exit jumps back into the C library, past every call here, and the library then calls the
 * exit handler. How deep the calls were decides which of their bytes it overwrites. */
#include <pthread.h>
#include <stdlib.h>

static int depth;

static void handler(void)
{
}

static void descend(int more)
{
    if (more == 0)
        pthread_exit(NULL);
    descend(more - 1);
}

static int compare(const void *left, const void *right)
{
    descend(depth);
    return left != right;
}

int main(int argc, char **argv)
{
    int pair[2] = {0};
    depth = atoi(argv[1]);
    atexit(handler);
    if (argc > 2)
        qsort(pair, 2, sizeof *pair, compare);
    if (depth == 0)
        pthread_exit(NULL);
    descend(depth);
}
