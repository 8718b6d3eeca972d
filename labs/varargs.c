/* How does a function take any number of arguments?
 *
 * On i386 they are pushed right to left, so count is always at
 * ebp+8 and va_arg walks up from there. Only the caller knows how
 * many it pushed, so the caller removes them. On x86-64 sum first
 * copies the argument registers to below rbp and walks that copy.
 */
#include <stdarg.h>
#include <stdio.h>

int sum(int count, ...)
{
    int total = 0;
    va_list rest;
    va_start(rest, count);
    for (int i = 0; i < count; i++)
        total += va_arg(rest, int);
    va_end(rest);
    return total;
}

int main(void)
{
    int three = sum(3, 10, 20, 30);
    int one = sum(1, 5);
    printf("%d and %d\n", three, one);
    return 0;
}
