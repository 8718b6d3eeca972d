/* Compiled code for the assembly programs to call. It happens to change few registers. */
int ticks;

int tick(void)
{
    return ++ticks;
}
