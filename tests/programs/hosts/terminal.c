/* Both ways to ask for a terminal's modes, each of which must write its own size and no more. */
#include <asm/termbits.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

static void ask(unsigned long get, unsigned long set, size_t size)
{
    unsigned char modes[64];
    memset(modes, 0xee, sizeof modes);
    int got = ioctl(1, get, modes);
    printf("%d %d %d %d\n", got, modes[size - 1] != 0xee, modes[size] == 0xee,
           ioctl(1, set, modes));
}

int main(void)
{
    ask(TCGETS, TCSETS, sizeof(struct termios));
    ask(TCGETS2, TCSETSW2, sizeof(struct termios2));
}
