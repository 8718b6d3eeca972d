/* The sieve of Eratosthenes, up to and including its limit. */
#include <stdio.h>

#define LIMIT 50

#ifdef FIXED
static char crossed[LIMIT + 1];
#else
static char crossed[LIMIT];
#endif

int main(void)
{
    int primes = 0;
    for (int n = 2; n <= LIMIT; n++) {
        if (crossed[n])
            continue;
        primes++;
        for (int multiple = 2 * n; multiple <= LIMIT; multiple += n)
            crossed[multiple] = 1; /* bug: out-of-bounds crossed */
    }
    printf("%d primes\n", primes);
    return 0;
}
