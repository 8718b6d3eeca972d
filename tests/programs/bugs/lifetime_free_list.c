/* Frees a list, and asks each freed node for the next. */
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void)
{
    struct node *list = NULL;
    for (int i = 0; i < 3; i++) {
        struct node *node = malloc(sizeof *node);
        *node = (struct node){i, list};
        list = node;
    }
    while (list) {
        struct node *done = list;
#ifdef FIXED
        list = done->next;
#endif
        free(done);
#ifndef FIXED
        list = done->next; /* bug: dangling-pointer */
#endif
    }
    return 0;
}
