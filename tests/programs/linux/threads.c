/* Uses threads correctly, and prints only what does not depend on their order. */
#define _GNU_SOURCE
#include "check.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

enum { CROWD = 64, ROUNDS = 150 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long total;
static _Thread_local int own = 7;

static pthread_t start(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, argument))
        abort();
    return thread;
}

static long join(pthread_t thread)
{
    void *result;
    pthread_join(thread, &result);
    return (long)result;
}

/* Long enough for its turns to end at many different instructions. */
static void *count(void *argument)
{
    struct {
        int id;
        char name[6];
    } rows[3];
    double half = 0;
    for (int i = 0; i < ROUNDS; i++) {
        int lengths[i % 5 + 1];
        lengths[i % 5] = i;
        rows[i % 3].name[i % 6] = 1;
        half += 0.5;
        own += rows[i % 3].name[i % 6];
        pthread_mutex_lock(&lock);
        total += *(int *)argument + lengths[i % 5];
        pthread_mutex_unlock(&lock);
    }
    return (void *)(own + (long)half);
}

static void mutexes(void)
{
    int amounts[] = {1, 1000, 100000};
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        threads[i] = start(count, &amounts[i]);
    for (int i = 0; i < 3; i++)
        SHOW(join(threads[i]));
    SHOW(total);
    SHOW(own);
}

static int *box;

static void *consume(void *unused)
{
    long sum = (long)unused;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < 5; i++) {
        while (!box)
            pthread_cond_wait(&changed, &lock);
        sum += *box;
        free(box);
        box = NULL;
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    pthread_exit((void *)sum);
}

static void conditions(void)
{
    pthread_t consumer = start(consume, NULL);
    pthread_mutex_lock(&lock);
    for (int i = 1; i <= 5; i++) {
        box = malloc(sizeof *box);
        *box = i * i;
        pthread_cond_signal(&changed);
        while (box)
            pthread_cond_wait(&changed, &lock);
    }
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    SHOW(pthread_cond_timedwait(&changed, &lock, &until));
    pthread_mutex_unlock(&lock);
    SHOW(join(consumer));
}

static pthread_barrier_t barrier;

static void *meet(void *number)
{
    pthread_barrier_wait(&barrier);
    return number;
}

static void crowd(void)
{
    pthread_t threads[CROWD];
    long sum = 0;
    pthread_barrier_init(&barrier, NULL, CROWD);
    for (long i = 0; i < CROWD; i++)
        threads[i] = start(meet, (void *)i);
    for (int i = 0; i < CROWD; i++)
        sum += join(threads[i]);
    SHOW(sum);
}

static atomic_int flag;
static pthread_spinlock_t spin_lock;

static void *spin(void *unused)
{
    for (unsigned rounds = 0; flag != 1; rounds++)
        continue;
    flag = 2;
    pthread_spin_lock(&spin_lock);
    return unused;
}

static void spinning(void)
{
    pthread_spin_init(&spin_lock, 0);
    pthread_spin_lock(&spin_lock);
    pthread_t spinner = start(spin, NULL);
    usleep(1000);
    flag = 1;
    while (flag != 2)
        continue;
    pthread_spin_unlock(&spin_lock);
    SHOW(join(spinner));
}

static sem_t ready;

static void on_signal(int number, siginfo_t *info, void *context)
{
    own = context && !info->si_errno ? number : 0;
}

static void say(void *words)
{
    puts(words);
}

static void *await_signal(void *unused)
{
    sigset_t none;
    sigemptyset(&none);
    pthread_cleanup_push(say, "cleaned up");
    sigsuspend(&none);
    SHOW(own);
    sem_post(&ready);
    pause();
    pthread_cleanup_pop(0);
    return unused;
}

static void signals(void)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    sigaction(SIGUSR1, &action, NULL);
    sigaddset(&action.sa_mask, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL);
    sem_init(&ready, 0, 0);
    pthread_t thread = start(await_signal, NULL);
    pthread_kill(thread, SIGUSR1);
    sem_wait(&ready);
    usleep(1000);
    pthread_cancel(thread);
    SHOW(join(thread) == (long)PTHREAD_CANCELED);
    SHOW(own);
}

static tss_t key;

static int fill_in(void *place)
{
    tss_set(key, "key destroyed");
    *(int *)place = 5;
    thrd_yield();
    return 6;
}

static void c11(void)
{
    thrd_t thread;
    int filled, result;
    tss_create(&key, say);
    thrd_create(&thread, fill_in, &filled);
    thrd_join(thread, &result);
    SHOW(filled * result);
}

static void *is_within(void *memory)
{
    char local;
    return (void *)(long)((unsigned long)&local - (unsigned long)memory < 1 << 16);
}

static void own_stack(void)
{
    pthread_t thread;
    pthread_attr_t attributes;
    void *memory = aligned_alloc(4096, 1 << 16);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory, 1 << 16);
    pthread_create(&thread, &attributes, is_within, memory);
    SHOW(join(thread));
    free(memory);
}

static void *outlive(void *first)
{
    join((pthread_t)first);
    puts("main has ended");
    exit(3);
}

int main(void)
{
    mutexes();
    conditions();
    crowd();
    spinning();
    signals();
    c11();
    own_stack();
    pthread_detach(start(outlive, (void *)pthread_self()));
    pthread_exit(NULL);
}
