/* Where does a node live after the call that made it has returned?
 *
 * In the heap. push's frame holds only a pointer, and is gone after
 * each RET; the blocks stay until they are freed. At the end first
 * still holds an address, but the block there is no longer main's.
 */
#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

struct node *push(struct node *list, int value)
{
    struct node *made = malloc(sizeof *made);
    made->value = value;
    made->next = list;
    return made;
}

int main(void)
{
    struct node *head = NULL;
    head = push(head, 30);
    head = push(head, 20);
    head = push(head, 10);

    struct node *first = head;
    head = head->next;
    free(first);
    printf("the list starts with %d\n", head->value);
    return 0;
}
