/* Uses what a search of a list returns, though it found nothing. */
#include <stddef.h>

struct node {
    int key;
    struct node *next;
};

static struct node *find(struct node *list, int key)
{
    while (list && list->key != key)
        list = list->next;
    return list;
}

int main(void)
{
    struct node second = {2, NULL}, first = {1, &second};
    struct node *found = find(&first, 3);
#ifdef FIXED
    if (found)
#endif
        found->key = 0; /* bug: fault */
    return 0;
}
