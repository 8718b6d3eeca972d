/* A list whose last node's next was never set. */
#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void)
{
    struct node *head = malloc(sizeof *head);
    head->value = 1;
#ifdef FIXED
    head->next = NULL;
#endif
    struct node *last = head;
    while (last->next != NULL) /* bug: uninitialized-read */
        last = last->next;
    printf("%d\n", last->value);
    free(head);
    return 0;
}
