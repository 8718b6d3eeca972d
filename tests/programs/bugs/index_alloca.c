/* Shouts a word, in a copy on the stack that has no room for the NUL. */
#include <alloca.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void shout(const char *word)
{
    size_t length = strlen(word);
#ifdef FIXED
    char *loud = alloca(length + 1);
#else
    char *loud = alloca(length);
#endif
    for (size_t i = 0; i <= length; i++)
        loud[i] = toupper(word[i]); /* bug: out-of-bounds */
    puts(loud);
}

int main(void)
{
    shout("hello");
    return 0;
}
