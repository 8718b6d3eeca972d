/* Heap-heavy: builds a list of n nodes, adds it up and frees it. */
#include <stdlib.h>

struct node {
    struct node *next;
    int value;
};

int main(int argc, char **argv)
{
    struct node *head = NULL;
    int count = argc < 2 ? 0 : atoi(argv[1]), total = 0;
    for (int i = 0; i < count; i++) {
        struct node *node = malloc(sizeof *node);
        *node = (struct node){head, i % 10};
        head = node;
    }
    for (const struct node *node = head; node; node = node->next)
        total += node->value;
    while (head) {
        struct node *next = head->next;
        free(head);
        head = next;
    }
    return total < 0;
}
