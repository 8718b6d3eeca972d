/* A page of first-year C: a struct, the heap, a sort and some printing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STUDENTS = 12 };

struct student {
    char name[16];
    int mark;
};

static void enrol(struct student *student, int number)
{
    snprintf(student->name, sizeof student->name, "student %d", number);
    student->mark = 40 + number * 37 % 60;
}

static void sort_by_mark(struct student *students, int count)
{
    for (int i = 1; i < count; i++) {
        struct student next = students[i];
        int j = i;
        for (; j > 0 && students[j - 1].mark < next.mark; j--)
            students[j] = students[j - 1];
        students[j] = next;
    }
}

static int total(const struct student *students, int count)
{
    return count == 0 ? 0 : students->mark + total(students + 1, count - 1);
}

int main(void)
{
    struct student *students = malloc(STUDENTS * sizeof *students);
    if (!students)
        return 1;
    for (int i = 0; i < STUDENTS; i++)
        enrol(&students[i], i + 1);
    sort_by_mark(students, STUDENTS);
    for (int i = 0; i < STUDENTS; i++)
        printf("%s%*d\n", students[i].name, 16 - (int)strlen(students[i].name), students[i].mark);
    printf("average %d\n", total(students, STUDENTS) / STUDENTS);
    free(students);
    return 0;
}
