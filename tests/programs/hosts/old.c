/* C as courses wrote it in 1990. */
#include <stdio.h>

typedef int bool;
int twice();

main()
{
    char line[16];
    gets(line);
    return twice(atoi(line));
}

twice(n)
{
    return 2 * n;
}
