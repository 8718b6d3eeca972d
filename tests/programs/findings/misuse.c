/* One misuse of memory for each word on the command line. */
#include <alloca.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
    int value;
    struct node *next;
};

struct person {
    char name[4];
    int age;
};

int *kept;
char title[4];
int table[4];

static int far(void)
{
    for (int i = 0; i < 104; i++)
        table[i] = 0; /* far */
    return 0;
}

static int before(void)
{
    int values[4] = {1, 2, 3, 4};
    int i = -1;
    return values[i] > 0; /* before */
}

static int member(void)
{
    struct person who = {"", 30};
    char *name = "Maximo";
    strcpy(who.name, name); /* member */
    return 0;
}

static int literal(void)
{
    strcpy(title, "too long"); /* literal */
    return 0;
}

static int copied(void)
{
    char from[8] = "too far", to[6];
    memcpy(to, from, sizeof from); /* copied */
    return 0;
}

static int rows(void)
{
    struct person people[2] = {0};
    for (int i = 0; i <= 2; i++)
        people[i].age = 7; /* rows */
    return 0;
}

static int pair(void)
{
    struct {
        int keys[2], values[2], count;
    } table = {0};
    for (int i = 0; i <= 2; i++)
        table.keys[i] = table.values[i % 2]; /* pair */
    return 0;
}

static int sized(void)
{
    int count = 3;
    int values[count];
    values[count] = 9; /* sized */
    return 0;
}

static int reserved(void)
{
    int count = 12;
    char *room = alloca(count);
    room[count + 20] = 0; /* reserved */
    exit(0);
}

static int block(void)
{
    int *values = malloc(3 * sizeof *values);
    values[3] = 9; /* block */
    return 0;
}

static int unended(void)
{
    char letters[3] = {'a', 'b', 'c'};
    return strlen(letters) > 1000; /* unended */
}

static int inner(void)
{
    for (int i = 0; i < 1; i++) {
        int brief = 5;
        kept = &brief; /* ends */
    }
    return *kept - 5; /* inner */
}

static int freed(void)
{
    struct node *head = calloc(1, sizeof *head);
    free(head);
    head->value = 3; /* freed */
    return 0;
}

static int twice(void)
{
    char *text = strdup("twice");
    free(text);
    free(text); /* twice */
    return 0;
}

static int partly(void)
{
    int some[3];
    some[0] = 3;
    puts("an unrelated library call");
    return some[1] > 0 ? 0 : some[0] - 3; /* partly */
}

static int floating(void)
{
    double some[2], sum = 0;
    some[0] = 1;
    for (int i = 0; i < 2; i++)
        sum += some[i]; /* floating */
    return 0;
}

static int failed(void)
{
    int number;
    sscanf("many", "%d", &number);
    return printf("%d\n", number) < 0; /* failed */
}

static int missing(void)
{
    return printf("%d and %d\n", 1) < 0; /* missing */
}

static int wild(void)
{
    struct node *last = NULL; /* made */
    struct node *copy = last;
    return copy->value; /* wild */
}

#define TRY(name)                                                                                  \
    if (strcmp(argv[1], #name) == 0)                                                               \
    return name()

int main(int argc, char **argv)
{
    TRY(far);
    TRY(before);
    TRY(member);
    TRY(literal);
    TRY(copied);
    TRY(rows);
    TRY(pair);
    TRY(sized);
    TRY(reserved);
    TRY(block);
    TRY(unended);
    TRY(inner);
    TRY(freed);
    TRY(twice);
    TRY(partly);
    TRY(floating);
    TRY(failed);
    TRY(missing);
    TRY(wild);
    return argc;
}
