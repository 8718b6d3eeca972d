/* Reads all of its first stack, and changes some of it. */
#include <string.h>

int main(int argc, char **argv, char **envp)
{
    while (*envp)
        envp++;
    long *page_size = (long *)(envp + 1);
    while (page_size[0] != 6)
        page_size += 2;
    strtok(argv[1], ",");
    char *second = strtok(NULL, ",");
    argv[0] = second;
    return argc;
}
