/* Reads the start of a file in each of the usual ways, and leaves the rest alone. */
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <fstream>
#include <string>
#include <sys/syscall.h>

static char buffer[BUFSIZ], other_buffer[BUFSIZ];

static void *map_by_system_call(long file)
{
    void *result;
#ifdef __x86_64__
    asm volatile("mov $2, %%r10; mov %1, %%r8; xor %%r9, %%r9; syscall"
                 : "=a"(result)
                 : "b"(file), "a"(SYS_mmap), "D"(0L), "S"(4096L), "d"(1L)
                 : "rcx", "r8", "r9", "r10", "r11", "memory");
#else
    long arguments[] = {0, 4096, 1, 2, file, 0};
    asm volatile("int $0x80" : "=a"(result) : "a"(SYS_mmap), "b"(arguments) : "memory");
#endif
    return result;
}

static char *keep(char *text)
{
    char *kept = text;
    return kept;
}

/* Its finding tells of the pointer that `keep` has left behind. */
static char *forget(char *)
{
    char *kept;
    return kept;
}

int main()
{
    int number;
    char word[32], *line = nullptr;
    wchar_t wide[32];
    size_t size;
    std::string text;
    FILE *files[7];
    for (FILE *&file : files)
        file = fopen("given.txt", "r");
    getline(&line, &size, files[1]);
    fread(word, 1, 3, files[2]);
    fgetws(wide, 32, files[3]);
    std::ifstream stream("given.txt");
    std::getline(stream, text);
    setvbuf(files[5], buffer, _IOFBF, sizeof buffer);
    fread(word, 1, 3, files[5]);
    std::ifstream buffered;
    buffered.rdbuf()->pubsetbuf(other_buffer, sizeof other_buffer);
    buffered.open("given.txt");
    buffered.read(word, 3);
    std::wifstream("given.txt").get();
    map_by_system_call(fileno(files[5]));

    getc(files[6]);
    fclose(files[6]);
    void *reused = malloc(2001), *fence = malloc(2001);
    reused = realloc(reused, 9000);

    keep(buffer + 38);
    forget(nullptr);
    fscanf(files[0], "%d %31[^\n] %*d", &number, word);
    return getc(files[4]) != '1';
}
