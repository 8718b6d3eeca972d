/* One shape of the heap in each function, to be looked at on its marked line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
    int value;
    struct node *next;
};

struct node *push(struct node *next, int value)
{
    struct node *made = malloc(sizeof *made); /* allocates */
    made->value = value;
    made->next = next; /* half */
    return made;
}

struct node *count_to(int last)
{
    struct node *head = NULL;
    for (int i = last; i > 0; i--)
        head = push(head, i);
    return head;
}

int list(void)
{
    struct node *third = count_to(4), *head = third;
    third = third->next->next;
    push(NULL, 99);
    return head->value + third->value; /* list */
}

int cycle(void)
{
    struct node *head = count_to(4);
    head->next->next->next->next = head->next;
    return head->value; /* cycle */
}

int freed(void)
{
    struct node *head = count_to(3), *gone = head->next;
    free(gone);         /* frees */
    return head->value; /* freed */
}

int chain(void)
{
    struct node *head = count_to(60), *middle = head;
    while (middle->value < 30)
        middle = middle->next;
    return head->value; /* chain */
}

struct tree {
    int key;
    struct tree *left, *right;
};

struct tree *insert(struct tree *at, int key)
{
    if (!at) {
        at = calloc(1, sizeof *at);
        at->key = key;
    } else if (key < at->key) {
        at->left = insert(at->left, key);
    } else {
        at->right = insert(at->right, key);
    }
    return at;
}

int tree(void)
{
    struct tree *root = NULL;
    for (const char *key = "426135"; *key; key++)
        root = insert(root, *key - '0');
    struct tree *leaf = root->left->right;
    return leaf->key; /* tree */
}

int strings(void)
{
    char **words = malloc(4 * sizeof *words), *pair[2];
    words[0] = strdup("one");
    words[1] = strdup("<two>");
    words[2] = strdup("three");
    pair[0] = words[2] + 2;
    pair[1] = strdup("four");
    return *pair[0]; /* strings */
}

struct person {
    char *name;
    int *score;
    struct person *previous, *next;
};

struct {
    struct person *first, *last;
} queue;

int people(void)
{
    int score = 7;
    for (int i = 0; i < 3; i++) {
        struct person *made = malloc(sizeof *made);
        *made = (struct person){strdup(&"abc"[i]), i == 1 ? &score : NULL, queue.last, NULL};
        *(queue.last ? &queue.last->next : &queue.first) = made;
        queue.last = made;
    }
    queue.first->score = NULL; /* people */
    queue.first = queue.last = NULL;
    return score;
}

int main(void)
{
    list();
    cycle();
    freed();
    chain();
    tree();
    strings();
    people();
    return 0;
}
