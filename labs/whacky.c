/* What does a function call put on the stack?
 *
 * CALL pushes the return address. The prologue saves ebp (rbp on
 * x86-64), points it at the saved copy and makes room for a, b and
 * c; the epilogue undoes that. On i386 main also rounds esp down to
 * a multiple of 16, so it reaches y and z through esp.
 */
#include <stdio.h>

void whacky_function(void)
{
    int a = 5;
    int b = 2;
    int c = a + b;
    printf("This whacky function prints! %d\n", c);
}

int main(void)
{
    int y = 20;
    int z = 30;
    whacky_function();
    return y + z - 50; /* 0: the call left y and z alone */
}
