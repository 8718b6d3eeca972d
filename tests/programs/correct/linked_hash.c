/* A hash table with chains, whose links sit in the middle of each entry. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS           3
#define ENTRY_OF(pointer) ((struct entry *)(((char *)(pointer)) - offsetof(struct entry, link)))

struct link {
    struct link *next, *previous;
};
struct entry {
    char *key;
    struct link link;
    int value;
};

static struct entry *look_up(struct link *table, const char *key)
{
    unsigned hash = 5381;
    for (const char *c = key; *c; c++)
        hash = hash * 33 + *c;
    struct link *ring = &table[hash % BUCKETS];
    for (struct link *l = ring->next; l != ring; l = l->next)
        if (!strcmp(ENTRY_OF(l)->key, key))
            return ENTRY_OF(l);
    struct entry *e = malloc(sizeof *e);
    *e =
        (struct entry){.key = strcpy(malloc(strlen(key) + 1), key), .link = {ring, ring->previous}};
    ring->previous->next = &e->link;
    ring->previous = &e->link;
    return e;
}

int main(void)
{
    struct link table[BUCKETS];
    char *keys[] = {"red", "green", "red", "blue", "cyan", "blue"};
    for (int i = 0; i < BUCKETS; i++)
        table[i].next = table[i].previous = &table[i];
    for (int i = 0; i < 6; i++)
        look_up(table, keys[i])->value++;
    for (int i = 0; i < BUCKETS; i++)
        while (table[i].next != &table[i]) {
            struct entry *e = ENTRY_OF(table[i].next);
            table[i].next = e->link.next;
            printf("%s %d\n", e->key, e->value);
            free(e->key);
            free(e);
        }
    return 0;
}
