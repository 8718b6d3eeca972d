/* Where do argc and argv come from?
 *
 * The kernel puts them on the stack before the program starts, and
 * main gets pointers into that. Each list ends in NULL, and the
 * next one lies right above it.
 */
#include <stdio.h>

int main(int argc, char **argv)
{
    long *bottom = (long *)argv - 1;
    char **envp = argv + argc + 1;
    printf("argc is %ld, and the last argument is %s\n", *bottom,
           argv[argc - 1]);
    printf("the environment starts with %s\n", envp[0]);
    return 0;
}
