/* Blocks from each allocator, and of types that are easy to get wrong. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair {
    int first, second;
};

struct text {
    int length;
    char letters[];
};

struct cell {
    int tag;
    union {
        long number;
        struct pair *pair;
    };
};

void resize(void)
{
    int *numbers = malloc(2 * sizeof *numbers);
    numbers[0] = 1;
    numbers = realloc(numbers, 5 * sizeof *numbers); /* small */
    numbers[3] = 4;
    int *behind = malloc(sizeof *behind); /* grown */
    numbers = realloc(numbers, 40 * sizeof *numbers);
    free(numbers); /* moved */
    free(behind);
}

void kinds(void)
{
    int *member = malloc(sizeof(struct pair));
    struct pair *whole = (struct pair *)member;
    whole->second = 2;
    struct text *text = malloc(sizeof *text + 3);
    text->length = 2;
    strcpy(text->letters, "hi");
    struct cell *cell = malloc(sizeof *cell);
    cell->pair = calloc(1, sizeof *cell->pair);
    void *raw = strdup("untyped");
    struct pair **table = calloc(100, sizeof *table);
    table[70] = malloc(sizeof **table);
    int *zeros = memset(malloc(8000), 0, 8000);
    char *line = NULL;
    size_t room = 0;
    getline(&line, &room, stdin);
    FILE *file = fopen("/dev/null", "r");
    printf("%p %p %p\n", raw, zeros, file); /* kinds */
}

void reuse(void)
{
    char *given, *mine = malloc(4);
    free(mine);
    asprintf(&given, "%d", 42);
    given[0] = '5';
    printf("%d\n", given == mine); /* reused */
}

int main(void)
{
    resize();
    kinds();
    reuse();
    return 0;
}
