/* Writes to a closed account, whose bytes now belong to another. */
#include <stdio.h>
#include <stdlib.h>

struct account {
    int number, balance;
};

static struct account *open_account(int number)
{
    struct account *account = malloc(sizeof *account);
    *account = (struct account){number, 0};
    return account;
}

int main(void)
{
    struct account *old = open_account(1), *selected = old;
    free(old);
    struct account *new = open_account(2);
#ifdef FIXED
    selected = new;
#endif
    selected->balance += 50; /* bug: dangling-pointer */
    printf("%d\n", new->balance);
    free(new);
    return 0;
}
