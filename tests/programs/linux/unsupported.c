/* Makes calls that framewalk does not serve. */
#include "check.h"

#include <sys/socket.h>
#include <unistd.h>

int main(void)
{
    int ends[2];
    SHOW(fork());
    SHOW(pipe(ends));
    SHOW(socket(AF_UNIX, SOCK_STREAM, 0));
    SHOW(syscall(9999));
    return 0;
}
