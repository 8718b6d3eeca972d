/* A flag that is only ever set to true, read after a prompt. */
#include <stdio.h>

int main(void)
{
    int number = 13;
#ifdef FIXED
    int composite = 0;
#else
    int composite;
#endif
    printf("%d is ", number);
    for (int divisor = 2; divisor < number; divisor++)
        if (number % divisor == 0)
            composite = 1;
    if (composite) /* bug: uninitialized-read composite */
        printf("not ");
    puts("prime");
    return 0;
}
