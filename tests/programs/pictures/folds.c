/* Three deep stacks: one function that repeats, two that take turns, and a cycle of five, which is
 * too long to count as a repetition. Each ends in a function of its own. */
void single_end(void)
{
}
void pair_end(void)
{
}
void five_end(void)
{
}

void single(int n)
{
    n ? single(n - 1) : single_end();
}

void pong(int n);
void ping(int n)
{
    n ? pong(n - 1) : pair_end();
}
void pong(int n)
{
    ping(n - 1);
}

void one(int n);
void five(int n)
{
    n ? one(n - 1) : five_end();
}
void four(int n)
{
    five(n);
}
void three(int n)
{
    four(n);
}
void two(int n)
{
    three(n);
}
void one(int n)
{
    two(n);
}

int main(void)
{
    single(99);
    ping(100);
    one(19);
    return 0;
}
