/* Allocates a list node with the size of a pointer. */
#include <stdio.h>
#include <stdlib.h>

struct node {
    struct node *next;
    int value;
};

static struct node *prepend(struct node *list, int value)
{
#ifdef FIXED
    struct node *node = malloc(sizeof *node);
#else
    struct node *node = malloc(sizeof node);
#endif
    node->next = list;
    node->value = value; /* bug: out-of-bounds */
    return node;
}

int main(void)
{
    struct node *list = prepend(NULL, 7);
    printf("%d\n", list->value);
    free(list);
    return 0;
}
