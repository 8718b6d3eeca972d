/* Goes wrong, in or around a handler, in the way that its argument names. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int *volatile nowhere, *volatile kept;

static void crash(int number)
{
    *nowhere = number;
}

static void leak(int number)
{
    int local = number;
    kept = &local;
}

static void overrun(int number)
{
    char buffer[8];
    memset(buffer, 'A', (size_t)number * 4);
}

static void quit(int number)
{
    exit(number);
}

static int dig(int depth)
{
    volatile char room[1 << 16];
    room[0] = 1;
    return depth < 0 ? 0 : dig(depth + 1) + room[0];
}

int main(int argc, char **argv)
{
    const char *how = argv[argc - 1];
    signal(SIGSEGV, strcmp(how, "crash") == 0 ? crash : quit);
    if (strcmp(how, "dig") == 0)
        return dig(0);
    if (strcmp(how, "leak") == 0) {
        signal(SIGUSR1, leak);
        raise(SIGUSR1);
        return *kept & 0;
    }
    if (strcmp(how, "overrun") == 0) {
        signal(SIGUSR1, overrun);
        raise(SIGUSR1);
    }
    return *nowhere;
}
