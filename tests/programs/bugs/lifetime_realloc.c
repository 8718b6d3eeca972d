/* Keeps a pointer into a block that realloc has moved. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    int *scores = calloc(4, sizeof(int));
    char *player = strdup("first");
    int *best = &scores[2];
    scores = realloc(scores, 400 * sizeof(int));
#ifdef FIXED
    best = &scores[2];
#endif
    *best = 99; /* bug: dangling-pointer */
    printf("%s %d\n", player, scores[2]);
    free(player);
    free(scores);
    return 0;
}
