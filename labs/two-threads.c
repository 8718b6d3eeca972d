/* Where are a thread's local variables?
 *
 * On a stack of its own. Both threads run add_up, so there are two
 * frames with a sum in them. All else is shared: each thread's job
 * lies in main's frame, which must outlive it.
 */
#include <pthread.h>
#include <stdio.h>

struct job {
    int from, result;
};

pthread_barrier_t both_here;

void hand_in(struct job *job, int sum)
{
    job->result = sum;
}

void *add_up(void *argument)
{
    struct job *job = argument;
    int sum = job->from + (job->from + 1);
    pthread_barrier_wait(&both_here);
    hand_in(job, sum);
    return NULL;
}

int main(void)
{
    struct job low = {1, 0}, high = {3, 0};
    pthread_t first, second;
    pthread_barrier_init(&both_here, NULL, 2);
    pthread_create(&first, NULL, add_up, &low);
    pthread_create(&second, NULL, add_up, &high);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    printf("%d + %d\n", low.result, high.result);
    return 0;
}
