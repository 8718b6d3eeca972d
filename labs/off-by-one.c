/* What does an index that is one too far overwrite?
 *
 * squares has the elements 0 to 5, but the first loop also stores
 * squares[6]. Nothing checks an index: the CPU adds it to the
 * array's address, and arrives at total. The sum comes out 36 too
 * high, and the program ends as if all were well.
 */
#include <stdio.h>

int sum_of_squares(void)
{
    int i;
    int total = 0;
    int squares[6];
    for (i = 0; i <= 6; i++) /* the bug: i < 6 would be right */
        squares[i] = i * i;
    for (i = 0; i < 6; i++)
        total += squares[i];
    return total;
}

int main(void)
{
    printf("0 + 1 + 4 + 9 + 16 + 25 = %d\n", sum_of_squares());
    return 0;
}
