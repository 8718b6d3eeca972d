/* How does a function find its arguments?
 *
 * On i386 the caller pushes them, so xp is at ebp+8 and yp at
 * ebp+12; on x86-64 they come in rdi and rsi. Both point into
 * .data. swap, in assembly, must give ebx (rbx on x86-64) back and
 * so saves it, unlike its scratch registers. swap_in_c is its twin.
 */
#include <stdio.h>

int zip1 = 15213;
int zip2 = 98195;

void swap(int *xp, int *yp); /* in swap.S */

void swap_in_c(int *xp, int *yp)
{
    int t0 = *xp;
    int t1 = *yp;
    *xp = t1;
    *yp = t0;
}

void call_swap(void)
{
    swap(&zip1, &zip2);
    printf("swapped: zip1 %d, zip2 %d\n", zip1, zip2);
    swap_in_c(&zip1, &zip2);
    printf("and back: zip1 %d, zip2 %d\n", zip1, zip2);
}

int main(void)
{
    call_swap();
    return 0;
}
