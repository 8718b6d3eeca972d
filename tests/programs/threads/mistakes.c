/* Its argument names a mistake with threads. A line that must be found says so in a comment. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_t thread;
static pthread_mutex_t one = PTHREAD_MUTEX_INITIALIZER, other = PTHREAD_MUTEX_INITIALIZER;
static int *published;

static void *read_it(void *argument)
{
    return (void *)(long)(*(int *)argument + 1); /* returned block freed unset */
}

static void *read_next(void *argument)
{
    int *numbers = argument;
    return (void *)(long)numbers[2]; /* beyond */
}

static void spawn(void)
{
    int local = 1;
    pthread_create(&thread, NULL, read_it, &local);
}

static void *leak(void *exits)
{
    int local = 2;
    published = &local;
    if (exits)
        pthread_exit(published);
    return published;
}

static void *smash(void *text)
{
    char name[4];
    strcpy(name, text); /* smash */
    _exit(0);
}

static void *dig(void *unused)
{
    char room[1000];
    return unused == room ? NULL : dig(unused);
}

static void *crash(void *null)
{
    usleep(1000);
    return (void *)strlen(null); /* crash */
}

static void *lock_both(void *unused)
{
    pthread_mutex_lock(&other);
    pthread_mutex_lock(&one); /* deadlock */
    return unused;
}

static void *race(void *total)
{
    for (int i = 0; i < 2000; i++)
        ++*(int *)total;
    return NULL;
}

#define IS(name) (argc > 1 && strcmp(argv[1], name) == 0)

int main(int argc, char **argv)
{
    int pair[2] = {0}, never_set, error;
    void *result;
    if (IS("returned")) {
        spawn();
    } else if (IS("block")) {
        int inner = 1;
        pthread_create(&thread, NULL, read_it, &inner);
    } else if (IS("freed")) {
        int *block = calloc(1, sizeof *block);
        pthread_create(&thread, NULL, read_it, block);
        free(block);
    } else if (IS("unset")) {
        pthread_create(&thread, NULL, read_it, &never_set);
    } else if (IS("beyond")) {
        pthread_create(&thread, NULL, read_next, pair);
    } else if (IS("result") || IS("exited")) {
        pthread_create(&thread, NULL, leak, IS("exited") ? pair : NULL);
        pthread_join(thread, &result);
        return *(int *)result; /* result exited */
    } else if (IS("smash")) {
        pthread_create(&thread, NULL, smash, "far too long for four bytes, or for the frame");
    } else if (IS("dig")) {
        pthread_create(&thread, NULL, dig, NULL);
    } else if (IS("crash")) {
        pthread_create(&thread, NULL, crash, NULL);
    } else if (IS("deadlock")) {
        pthread_mutex_lock(&one);
        pthread_create(&thread, NULL, lock_both, NULL);
        usleep(1000);
        pthread_mutex_lock(&other);
    } else if (IS("race")) {
        pthread_create(&thread, NULL, race, pair);
        race(pair);
    } else if (IS("crowd")) {
        pthread_mutex_lock(&other);
        while (!(error = pthread_create(&thread, NULL, lock_both, NULL)))
            pair[0]++;
        printf("%d, then %s\n", pair[0], strerror(error));
        return 0;
    }
    pthread_join(thread, NULL);
    printf("%d\n", pair[0]);
    return 0;
}
