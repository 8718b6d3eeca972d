#include "kernel/trace/stepping.h"

#include "kernel/drivers/clock.h"
#include "kernel/drivers/host.h"
#include "kernel/process/process.h"
#include "kernel/trace/observe.h"

#define PROGRESS_INTERVAL (1u << 18)

static struct {
    const struct options *options;
    bool is_recording;
    uint32_t spare_steps; /* what the recording left of the step limit */
    uint64_t started;     /* for the `measure` option */
    size_t start_room;
} run;

static size_t room_left(void)
{
    return (size_t)(recorder.writer.end - recorder.writer.next);
}

static const uintptr_t *registers_of(struct trap_frame *frame)
{
    frame->general[REG_SP] = frame->sp;
    return frame->general;
}

static void report_measurements(void)
{
    if (run.options->measure)
        host_tell("measured nanoseconds=%llu stepped=%u steps=%u bytes=%zu",
                  (unsigned long long)(clock_nanoseconds() - run.started), recorder.stepped,
                  recorder.states - 1, run.start_room - room_left());
}

/* A program that sets the trap flag itself would get SIGTRAP; here it is simply not stepped. */
static void ignore_step(struct trap_frame *frame)
{
    frame->flags &= ~(uintptr_t)FLAG_TRAP;
}

static void limit_step(struct trap_frame *frame)
{
    frame->flags |= FLAG_TRAP;
    if (run.spare_steps-- == 0)
        process_stop(frame, ENDED_BY_LIMIT);
}

/* The rest of the program runs at full speed if a host is there to time it out. Otherwise only the
 * step limit can end an endless loop. */
static SELDOM void stop_recording(struct trap_frame *frame)
{
    run.is_recording = false;
    run.spare_steps = run.options->max_steps - MIN(recorder.stepped, run.options->max_steps);
    report_measurements();
    trap_step_handler = run.options->host ? ignore_step : limit_step;
    trap_step_handler(frame);
}

/* QEMU links jumps directly only within a page of code, so this starts on a page of its own. */
static __attribute__((flatten, aligned(PAGE_SIZE))) void record_step(struct trap_frame *frame)
{
    frame->flags |= FLAG_TRAP; /* popf may have cleared it */
    if (!recorder_step(&recorder, registers_of(frame), frame->flags, frame->pc))
        stop_recording(frame);
    else if (recorder.stepped % PROGRESS_INTERVAL == 0)
        host_tell("steps %u", recorder.stepped);
}

/* The least that stepping can cost: the benchmark's yardstick. */
static void count_step(struct trap_frame *frame)
{
    (void)frame;
    recorder.stepped++;
}

void stepping_reset(const struct options *options)
{
    run = (__typeof__(run)){.options = options};
    trap_step_handler = ignore_step;
}

void stepping_start(struct trap_frame *frame)
{
    run.is_recording = true;
    process_visit_pages(observe_page);
    frame->flags |= FLAG_TRAP;
    bool has_room = recorder_start(&recorder, registers_of(frame), frame->flags, frame->pc);
    run.start_room = room_left();
    run.started = run.options->measure ? clock_nanoseconds() : 0;
    if (has_room)
        trap_step_handler = run.options->ceiling ? count_step : record_step;
    else
        stop_recording(frame);
}

void stepping_end(const struct trap_frame *last)
{
    struct trap_frame frame = *last;
    if (run.is_recording) {
        recorder_stop(&recorder, registers_of(&frame), frame.flags, frame.pc);
        report_measurements();
    }
    run.is_recording = false;
}

bool stepping_is_recording(void)
{
    return run.is_recording;
}
