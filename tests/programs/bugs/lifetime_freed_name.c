/* Prints a name after freeing it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pet {
    char *name;
    int age;
};

int main(void)
{
    struct pet pet = {strdup("Biscuit"), 3};
#ifndef FIXED
    free(pet.name);
#endif
    printf("%s has gone home\n", pet.name); /* bug: dangling-pointer */
#ifdef FIXED
    free(pet.name);
#endif
    return 0;
}
