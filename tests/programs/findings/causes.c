/* Crashes that have a usual cause, and some that only look like one. The argument picks a case. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
    int value;
    struct node *next;
};

static const int limit = 3;

static void scan(void)
{
    int first, age = 7;
    sscanf("1 2", "%d %d", &first, age); /* scan */
}

static void scan_unset(void)
{
    int age;
    sscanf("1", "%d", age); /* scan_unset */
}

static void scan_index(void)
{
    int marks[1], at;
    sscanf("", "%d", &marks[at]); /* scan_index */
}

static void scan_null(void)
{
    int *target = NULL;
    sscanf("1", "%d", target); /* scan_null */
}

static void scan_float(void)
{
    float pay;
    sscanf("1", "%f", pay); /* scan_float */
}

static void scan_double(void)
{
    double pay = 0;
    sscanf("1", "%lf", pay); /* scan_double */
}

static void scan_near_float(void)
{
    int *cells = NULL;
    float at = 0;
    sscanf("1", "%d", &cells[(int)at]); /* scan_near_float */
}

static void scan_char(void)
{
    char word = 'a';
    sscanf("hello", "%s", word); /* scan_char */
}

static void scan_target(void)
{
    int age = 0, *target = &age;
    sscanf("1", "%d", *target); /* scan_target */
}

static void scan_file(void)
{
    int descriptor = 3, age;
    fscanf(descriptor, "%d", &age); /* scan_file */
}

static void scan_format(void)
{
    char answer = -3;
    scanf(answer); /* scan_format */
}

static void append(void)
{
    char *name = "ada";
    strcat(name, "m"); /* append */
}

static void letter(void)
{
    puts('a'); /* letter */
}

static void literal(void)
{
    char *name = "ada"; /* named */
    name[0] = 'A';      /* literal */
}

static void constant(void)
{
    *(int *)&limit = 4; /* constant */
}

static void heap(void)
{
    int *cells = malloc(SIZE_MAX - 99); /* asked */
    cells[5] = 1;                       /* heap */
}

static void file(void)
{
    FILE *words = fopen("missing", "r"); /* opened */
    fgetc(words);                        /* file */
}

static void print(void)
{
    int count = 42;
    printf("%s!", count); /* print */
}

static void cast(void)
{
    int count = 42;
    *(int *)count = 1; /* cast */
}

static void indexed(void)
{
    char *text = NULL;
    long at = 5;
    text[at] = 'x'; /* indexed */
}

static void links(void)
{
    struct node last = {2, NULL}; /* ended */
    struct node *head = &last;
    head->next->value = 3; /* links */
}

static void call(void)
{
    void (*handler)(void) = NULL;
    handler(); /* call */
}

static void spoil(void)
{
    *(long *)__builtin_frame_address(0) = 0x40000040;
}

static void lost(void)
{
    int kept = 1;
    spoil();
    kept = 2; /* lost */
}

static void far(void)
{
    int cells[2], *cell = cells;
    cell[1 << 26] = 1; /* far */
}

static void divide(void)
{
    int total = 6, count = 0;
    total /= count; /* divide */
}

#define CASE(name) #name, name

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{CASE(scan)},
                 {CASE(scan_unset)},
                 {CASE(scan_index)},
                 {CASE(scan_null)},
                 {CASE(scan_float)},
                 {CASE(scan_double)},
                 {CASE(scan_near_float)},
                 {CASE(scan_char)},
                 {CASE(scan_target)},
                 {CASE(scan_file)},
                 {CASE(scan_format)},
                 {CASE(append)},
                 {CASE(letter)},
                 {CASE(literal)},
                 {CASE(constant)},
                 {CASE(heap)},
                 {CASE(file)},
                 {CASE(print)},
                 {CASE(cast)},
                 {CASE(indexed)},
                 {CASE(links)},
                 {CASE(call)},
                 {CASE(lost)},
                 {CASE(far)},
                 {CASE(divide)}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    return *argv[2]; /* argument */
}
