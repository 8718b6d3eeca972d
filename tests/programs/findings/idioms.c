/* Correct C that looks, in machine code, much like a misuse of memory. */
#include <ctype.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define container_of(pointer, type, member) ((type *)((char *)pointer - offsetof(type, member)))

struct link {
    struct link *next;
};

struct item {
    char tag[3];
    int weight;
    struct link link;
};

struct flexible {
    int count;
    int values[];
};

struct hack {
    int count;
    char text[1];
};

struct flags {
    unsigned low : 3, high : 5;
    char padded;
    long wide;
};

static int first[4] = {1, 2, 3, 4}, second[4] = {5, 6, 7, 8};
static jmp_buf out;

static int sum(const int *from, const int *to)
{
    int total = 0;
    while (to > from)
        total += *--to;
    return total;
}

static int ends(void)
{
    int one[4] = {1, 2, 3, 4}, other[4] = {5, 6, 7, 8};
    int *from_one = one - 1;
    int total = sum(one, one + 4) + sum(other, &other[4]) + sum(first, first + 4) +
                sum(second, &second[4]) + ((int[]){1, 2})[one[0]];
    for (int i = 1; i <= 4; i++)
        total += from_one[i] + other[i - 1] + second[i - 1] + first[4 - i];
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    return total + sum(&grid[0][0], &grid[0][0] + 6) + (one + (other - other))[3];
}

/* On the x87, Clang folds an index's constant into the displacement. */
static int differences(void)
{
    static double low[4] = {1, 2, 3, 4}, high[4] = {5, 6, 7, 8};
    double one[4] = {1, 2, 3, 4}, other[4] = {5, 6, 7, 8}, total = 0;
    for (int i = 1; i < 4; i++) {
        total += one[i - 1] * other[i] + other[i - 1] * one[i];
        total += low[i - 1] * high[i];
        total += high[i - 1] * low[i];
    }
    for (int i = 0; i < 8; i++) {
        total += i < 4 ? other[i] : one[i - 4];
        total += i < 4 ? low[i] : high[i - 4];
    }
    return total;
}

static int structs(void)
{
    struct item item = {"ab", 7, {NULL}}, copy;
    struct link *link = &item.link;
    memcpy(&copy, &item, sizeof copy);
    memset(&item, 0, offsetof(struct item, link));
    int total = container_of(link, struct item, link)->weight + copy.weight;
    for (size_t i = 0; i < sizeof item.tag + 2; i++)
        total += ((unsigned char *)&item)[i];
    struct item stored[3];
    FILE *file = fmemopen(&item, sizeof item, "r");
    total += fread(stored, sizeof item, 3, file) && stored[0].tag[0];
    fclose(file);
    struct flexible *flexible = malloc(sizeof *flexible + 3 * sizeof(int));
    struct hack *hack = malloc(sizeof *hack + 20);
    for (int i = 0; i < 3; i++)
        total += flexible->values[i] = i;
    total += strlen(strcpy(hack->text, "more than one")) + hack->text[total % 9];
    free(flexible);
    free(hack);
    return total;
}

/* GCC adds part of the array's place in the frame to the index, so the rest seems to lead to
 * another member. */
static int array_of_structs(void)
{
    long total = 0;
    struct {
        char name[12];
        int marks[4];
        double weight;
    } rows[20], copy;
    for (int i = 0; i < 20; i++) {
        memset(&rows[i], 0, sizeof rows[i]);
        total += rows[i].name[0] + rows[i].marks[0] + rows[i].weight;
        copy = rows[i], total += copy.marks[1];
    }
    return total;
}

static struct flags partly_set(void)
{
    struct flags flags;
    flags.low = 2;
    flags.wide = 3;
    return flags;
}

static int unset_copies(void)
{
    struct flags one = partly_set(), other;
    other = one;
    other.high = 4;
    union {
        int whole;
        char bytes[8];
    } view;
    view.whole = 9;
    int *grown = malloc(2 * sizeof *grown);
    grown[0] = 1;
    grown = realloc(grown, 4000 * sizeof *grown);
    int total = other.low + other.high + other.wide + view.bytes[0] + grown[0];
    free(grown);
    return total;
}

static void format(char *into, size_t size, const char *how, ...)
{
    va_list rest;
    va_start(rest, how);
    vsnprintf(into, size, how, rest);
    va_end(rest);
}

static int libraries(void)
{
    char text[40], word[8], *end, letters[2] = {'o', 'k'};
    struct stat status;
    struct tm date;
    time_t never = 0;
    int number, length;
    char full[4];
    int after;
    strcpy(full, "abc"), after = 0, memset(word, after, sizeof word);
    format(text, sizeof text, "%d %s", 12, "words");
    sscanf(text, "%d %7s%n", &number, word, &length);
    gmtime_r(&never, &date);
    printf("%.2s %.*s %p\n", letters, 1, letters, (void *)NULL);
    return number + length + (strtol(text, &end, 10) && isspace(*end)) + date.tm_year +
           (fstat(1, &status) == 0 && status.st_mode) + strncmp(letters, "ok", 2) +
           strlen(strtok(text, " ")) + strlen(strtok(NULL, " "));
}

static void leave_by_jump(int *result)
{
    *result = 4;
    longjmp(out, 1);
}

static int lifetimes(void)
{
    static int result;
    int total = 0;
    for (int round = 0; round < 3; round++) {
        int sized[round + 1], *pointer = sized;
        pointer[round] = round;
        total += sized[round];
    }
    {
        char one[8] = "one";
        total += strlen(one);
    }
    {
        int other[4] = {0, 1, 2, 3}, *pointer = other;
        total += pointer[3];
    }
    char *room = malloc(64), *aligned = (char *)(((uintptr_t)room + 15) & ~(uintptr_t)15);
    aligned[0] = 1;
    free((void *)(uintptr_t)room);
    free(NULL);
    printf("%d\n", total);
    if (!setjmp(out))
        leave_by_jump(&result);
    return result;
}

int main(void)
{
    printf("%d %d %d\n", ends(), structs(), unset_copies());
    printf("%d %d\n", array_of_structs(), libraries());
    printf("%d %d\n", differences(), lifetimes());
    return 0;
}
