/* A stack in a struct whose top was never set. */
#include <stdio.h>

struct stack {
    int items[8];
    int top;
};

static int is_empty(const struct stack *stack)
{
    return stack->top == 0; /* bug: uninitialized-read s.top */
}

int main(void)
{
    struct stack s;
#ifdef FIXED
    s.top = 0;
#endif
    puts(is_empty(&s) ? "empty" : "not empty");
    return 0;
}
