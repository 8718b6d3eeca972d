/* Time is real. A time in a program's memory is two numbers, seconds and a fraction; i386 has each
 * call twice, with 32-bit and with 64-bit numbers. */
#include "kernel/process/timing.h"

#include "kernel/drivers/clock.h"

#define SECOND           1000000000u /* in nanoseconds, like the next two */
#define MICROSECOND      1000u
#define TICK             (SECOND / TICKS_PER_SECOND)
#define FOREVER          UINT64_MAX
#define LONGEST_SLEEP    (1ll << 33) /* seconds: more would overflow */
#define PRETENDED_CYCLES 1000

enum {
    CLOCK_REALTIME,
    CLOCK_MONOTONIC,
    CLOCK_PROCESS_CPUTIME_ID,
    CLOCK_THREAD_CPUTIME_ID,
    CLOCK_MONOTONIC_RAW,
    CLOCK_REALTIME_COARSE,
    CLOCK_MONOTONIC_COARSE,
    CLOCK_BOOTTIME,
    CLOCK_COUNT,
};
enum { TIMER_ABSTIME = 1 };

static uint32_t cycles;

/* The time since boot that was not this program's; 0 until it first asks. Counting from there
 * spares every other program the clock's calibration. */
static uint64_t time_elsewhere;

void timing_reset(void)
{
    cycles = 0;
    time_elsewhere = 0;
}

uint32_t timing_pretend_cycles(void)
{
    return cycles += PRETENDED_CYCLES;
}

static uint64_t processor_time(void)
{
    if (!time_elsewhere)
        time_elsewhere = clock_nanoseconds();
    return clock_nanoseconds() - time_elsewhere;
}

static uint64_t read_clock(uint32_t clock)
{
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        return clock_wall_nanoseconds();
    if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)
        return processor_time();
    return clock_nanoseconds();
}

static intptr_t write_time(uintptr_t address, uint64_t time, uint32_t unit, unsigned size)
{
    int64_t numbers[] = {(int64_t)(time / SECOND), (uint32_t)(time % SECOND) / unit};
    return call_write_numbers(address, numbers, COUNT_OF(numbers), size) ? 0 : -EFAULT;
}

intptr_t sys_time(const struct call *call)
{
    int64_t seconds = (int64_t)(clock_wall_nanoseconds() / SECOND);
    if (call->argument[0] && !call_write_numbers(call->argument[0], &seconds, 1, call->word))
        return -EFAULT;
    return (intptr_t)seconds;
}

intptr_t sys_gettimeofday(const struct call *call)
{
    if (call->argument[1] && !call_write_numbers(call->argument[1], (int64_t[]){0, 0}, 2, 4))
        return -EFAULT; /* the time zone */
    if (!call->argument[0])
        return 0;
    return write_time(call->argument[0], clock_wall_nanoseconds(), MICROSECOND, call->word);
}

static intptr_t get_time(const struct call *call, unsigned size)
{
    uint32_t clock = (uint32_t)call->argument[0];
    return clock < CLOCK_COUNT ? write_time(call->argument[1], read_clock(clock), 1, size)
                               : -EINVAL;
}

intptr_t sys_clock_gettime(const struct call *call)
{
    return get_time(call, call->word);
}

intptr_t sys_clock_gettime64(const struct call *call)
{
    return get_time(call, sizeof(int64_t));
}

static intptr_t get_resolution(const struct call *call, unsigned size)
{
    if ((uint32_t)call->argument[0] >= CLOCK_COUNT)
        return -EINVAL;
    return call->argument[1] ? write_time(call->argument[1], 1, 1, size) : 0;
}

intptr_t sys_clock_getres(const struct call *call)
{
    return get_resolution(call, call->word);
}

intptr_t sys_clock_getres_time64(const struct call *call)
{
    return get_resolution(call, sizeof(int64_t));
}

/* All processor time counts as user time, which comes first here and in getrusage. */
intptr_t sys_times(const struct call *call)
{
    int64_t ticks[4] = {(int64_t)(processor_time() / TICK)};
    if (call->argument[0] &&
        !call_write_numbers(call->argument[0], ticks, COUNT_OF(ticks), call->word))
        return -EFAULT;
    return (intptr_t)(clock_nanoseconds() / TICK);
}

intptr_t sys_getrusage(const struct call *call)
{
    static const int64_t nothing[18];
    if (!call_write_numbers(call->argument[1], nothing, COUNT_OF(nothing), call->word))
        return -EFAULT;
    return write_time(call->argument[1], processor_time(), MICROSECOND, call->word);
}

static void wait_until(const struct call *call, uint64_t deadline)
{
    uint64_t start = clock_nanoseconds();
    for (uint64_t now = start; now < deadline; now = clock_nanoseconds()) {
        if (deadline - now > TICK) /* a shorter wait would oversleep */
            clock_idle();
        call_check_stop(call);
    }
    if (time_elsewhere)
        time_elsewhere += clock_nanoseconds() - start;
}

static intptr_t sleep_on_clock(const struct call *call, unsigned size)
{
    uint32_t clock = (uint32_t)call->argument[0];
    int64_t numbers[2];
    if (!call_read_numbers(numbers, call->argument[2], COUNT_OF(numbers), size))
        return -EFAULT;
    uintptr_t fraction = call_unsigned(call, numbers[1]);
    if (clock >= CLOCK_COUNT || numbers[0] < 0 || fraction >= SECOND)
        return -EINVAL;
    uint64_t length = (uint64_t)MIN(numbers[0], LONGEST_SLEEP) * SECOND + fraction;
    if (call->argument[1] & TIMER_ABSTIME) {
        uint64_t now = read_clock(clock);
        length -= MIN(length, now);
    }
    wait_until(call, clock_nanoseconds() + length);
    return 0;
}

intptr_t sys_clock_nanosleep(const struct call *call)
{
    return sleep_on_clock(call, call->word);
}

intptr_t sys_clock_nanosleep_time64(const struct call *call)
{
    return sleep_on_clock(call, sizeof(int64_t));
}

intptr_t sys_nanosleep(const struct call *call)
{
    return sys_clock_nanosleep(CALL_WITH(call, CLOCK_MONOTONIC, 0, call->argument[0]));
}

intptr_t sys_pause(const struct call *call)
{
    wait_until(call, FOREVER);
    return 0;
}
