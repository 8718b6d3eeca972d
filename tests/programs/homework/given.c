/* Uses the files and variables that it is given. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

static void show(const char *path)
{
    char line[80];
    FILE *file = fopen(path, "r");
    while (file && fgets(line, sizeof line, file))
        fputs(line, stdout);
}

int main(void)
{
    show("data/words.txt");
    show("other.txt");
    show("missing.txt");
    FILE *file = fopen("data/words.txt", "a");
    fputs("more\n", file);
    fclose(file);
    show("./data/../data/words.txt");
    DIR *folder = opendir("data");
    for (struct dirent *entry; (entry = readdir(folder));)
        printf("%s ", entry->d_name);
    printf("\n%s %s %s\n", getenv("WHO"), getenv("HOME"), getenv("TERM"));
    return 0;
}
