/* Reads a double into a float. */
#include <stdio.h>

/* stdin: 2.5 */

int main(void)
{
    float radius = 0;
    printf("Radius: ");
#ifdef FIXED
    scanf("%f", &radius);
#else
    scanf("%lf", &radius); /* bug: out-of-bounds radius */
#endif
    printf("area %.2f\n", 3.14159 * radius * radius);
    return 0;
}
