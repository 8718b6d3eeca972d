/* Links a local node into a list on the heap. */
#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

static void append(struct node *last, int value)
{
#ifdef FIXED
    struct node *added = malloc(sizeof *added);
    *added = (struct node){value, NULL};
    last->next = added;
#else
    struct node added = {value, NULL};
    last->next = &added;
#endif
}

int main(void)
{
    struct node *head = calloc(1, sizeof *head);
    append(head, 5);
    printf("%d\n", head->next->value); /* bug: dangling-pointer|dead-frame-access added */
#ifdef FIXED
    free(head->next);
#endif
    free(head);
    return 0;
}
