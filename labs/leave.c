/* Why do only some functions end with LEAVE?
 *
 * foo1 reserves nothing, so it only pops ebp (rbp on x86-64). On
 * i386 foo2 reserves 16 bytes for one int, and LEAVE gives them
 * back; on x86-64 it keeps g in the red zone and needs no LEAVE.
 * foo3 is foo2 in assembly, with ENTER and LEAVE.
 */
int foo1(int a, int b)
{
    return a + b;
}

/* Try -mpreferred-stack-boundary=2, 3 and 4 on i386. */
int foo2(int a, int b)
{
    int g = a + b;
    return g;
}

int foo3(int a, int b); /* in leave.S */

int main(void)
{
    int first = foo1(3, 4);
    int second = foo2(5, 6);
    int third = foo3(7, 8);
    return first + second + third - 33; /* 0: 7 + 11 + 15 */
}
