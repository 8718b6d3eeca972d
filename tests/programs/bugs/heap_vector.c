/* A growing array that grows one element too late. */
#include <stdlib.h>

struct vector {
    int *items;
    int count, capacity;
};

static void append(struct vector *v, int item)
{
#ifdef FIXED
    if (v->count == v->capacity) {
#else
    if (v->count > v->capacity) {
#endif
        v->capacity *= 2;
        v->items = realloc(v->items, v->capacity * sizeof(int));
    }
    v->items[v->count++] = item; /* bug: out-of-bounds */
}

int main(void)
{
    struct vector v = {malloc(2 * sizeof(int)), 0, 2};
    for (int i = 0; i < 6; i++)
        append(&v, i);
    free(v.items);
    return 0;
}
