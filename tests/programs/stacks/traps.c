/* System calls by int $0x80, on either word size, and then a fault that the argument picks. */
#include <string.h>

static long call(long number, long first, long second, long third)
{
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third) : "memory");
    return number;
}

int main(int argc, char **argv)
{
    char *volatile null = NULL;
    call(5, (long)"missing", 0, 0644);
    call(4, 1, 16, 3);
    call(9999, 0, 0, 0);
    for (int i = 0; i < 20; i++)
        call(20, 0, 0, 0);
    if (argv[1][0] == 'l')
        return strlen(null);
    if (argv[1][0] == 'd')
        return argc / (argc - 2);
    *null = 1;
}
