#include "kernel/trace/stepping.h"

#include "kernel/drivers/clock.h"
#include "kernel/drivers/host.h"
#include "kernel/process/process.h"
#include "kernel/process/scheduler.h"
#include "kernel/trace/corrections.h"
#include "kernel/trace/libraries.h"
#include "kernel/trace/observe.h"
#include "kernel/trace/stalls.h"
#include "kernel/trace/strays.h"

#define PROGRESS_INTERVAL (1u << 18)
#define LEAST_EARLY_STEPS 100000u /* that constructors may take, however low the step limit is */

/* With no host to time it out, one library call gets a second for each million steps of the step
 * limit, and one more. */
#define STEPS_PER_TICK (1000000u / TICK_HZ)

static struct {
    const struct options *options;
    trap_handler *step; /* the trap's own handler, unless the scheduler needs steps too */
    bool is_recording, is_scheduled;
    uint32_t spare_steps; /* what the recording left of the step limit */
    uint32_t report_at;   /* the count of states at which the host hears of the run again */
    uint32_t progress_at_tick, ticks_without_progress;

    /* For the `measure` option. */
    uint32_t other_traps; /* those that add no state */
    uint64_t started;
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
                  (unsigned long long)(clock_nanoseconds() - run.started),
                  recorder.states - 1 + run.other_traps, recorder.states - 1,
                  run.start_room - room_left());
}

/* A program that sets the trap flag itself would get SIGTRAP; here it is simply not stepped. */
static void ignore_step(struct trap_frame *frame)
{
    frame->flags &= ~(uintptr_t)FLAG_TRAP;
}

static bool is_stepped(uintptr_t pc)
{
    return run.step != ignore_step && recorder_is_own(&recorder, pc);
}

static bool changes_only_registers(const struct map_instruction *instruction)
{
    if (!instruction || instruction->flags & (INSTRUCTION_OPAQUE | INSTRUCTION_FLOATING))
        return false;
    for (unsigned i = 0; i < instruction->access_count; i++)
        if (instruction->accesses[i].flags & ACCESS_WRITE)
            return false;
    return true;
}

static void scheduled_step(struct trap_frame *frame)
{
    bool may_spin = run.is_recording && changes_only_registers(recorder.running);
    run.step(frame);
    if (!is_stepped(frame->pc)) {
        stalls_watch(frame);
        return;
    }
    if (!may_spin)
        stalls_forget();
    if (may_spin && stalls_is_spin(frame))
        scheduler_after_spin(frame);
    else
        scheduler_after_step(frame);
}

static void step_with(trap_handler *step)
{
    run.step = step;
    trap_step_handler = run.is_scheduled ? scheduled_step : step;
}

static void limit_step(struct trap_frame *frame)
{
    correct_flags(frame);
    recorder.running = code_at(&recorder.code, frame->pc);
    frame->flags |= FLAG_TRAP;
    if (!recorder_is_own(&recorder, frame->pc))
        libraries_let_run(frame);
    else if (run.spare_steps-- == 0)
        process_stop(frame, ENDED_BY_LIMIT);
}

/* The rest of the program runs at full speed if a host is there to time it out. Otherwise only the
 * step limit can end an endless loop. */
static SELDOM void stop_recording(struct trap_frame *frame)
{
    run.is_recording = false;
    recorder.running = NULL;
    run.spare_steps = recorder.step_limit - MIN(recorder.states, recorder.step_limit);
    report_measurements();
    if (run.options->host)
        libraries_end();
    step_with(run.options->host ? ignore_step : limit_step);
    run.step(frame);
}

static SELDOM void pass_library(struct trap_frame *frame)
{
    run.other_traps++;
    if (!strays_await_return())
        libraries_let_run(frame);
}

/* CPUs set the resume flag between the rounds of a rep, which is no doing of the program's. QEMU 10
 * also stops once more after the last round, where nothing is left to do: that is no step. */
static SELDOM bool is_spent_repeat(struct trap_frame *frame)
{
    frame->flags &= ~(uintptr_t)FLAG_RESUME;
    return recorder.running && recorder.running->flags & INSTRUCTION_REPEATS &&
           frame->pc == recorder.writer.fields[FIELD_PC] && frame->general[REG_CX] == 0;
}

static SELDOM void report_progress(void)
{
    run.report_at = recorder.states + (run.options->pieces ?: PROGRESS_INTERVAL);
    host_tell("steps %u", recorder.states);
    if (run.options->pieces && run.options->explain == EXPLAIN_IN_HOST)
        observe_send_piece();
}

static __attribute__((flatten)) void record_step(struct trap_frame *frame)
{
    frame->flags |= FLAG_TRAP; /* popf may have cleared it */
    if (frame->flags & FLAG_RESUME && is_spent_repeat(frame))
        return;
    correct_flags(frame);
    if (!is_canonical(frame->pc) && recorder.running) {
        refuse_jump(frame);
        return;
    }
    const struct map_instruction *next = code_at(&recorder.code, frame->pc);
    if (!next || !recorder.running)
        next = strays_follow(frame);
    if (space_code_may_change && next && next->length && observe_is_changed(next))
        next = &unknown_instruction;
    if (!recorder_step(&recorder, next, registers_of(frame), frame->flags, frame->pc))
        stop_recording(frame);
    else if (!recorder.running)
        pass_library(frame);
    else if (recorder.states >= run.report_at)
        report_progress();
    if (recorder.running && recorder.running->flags & INSTRUCTION_FLOATING)
        raise_pending_x87_error(frame);
}

/* Constructors have a step limit of their own, so that they take none of main's. */
static void record_early_step(struct trap_frame *frame)
{
    if (frame->pc == recorder.map->base + recorder.map->header->start) {
        recorder.before_main = recorder.states;
        recorder.step_limit =
            recorder.states + MIN(run.options->max_steps, UINT32_MAX - recorder.states);
        step_with(record_step);
    }
    record_step(frame);
}

/* The least that stepping can cost: the benchmark's yardstick. */
static void count_step(struct trap_frame *frame)
{
    (void)frame;
    run.other_traps++;
}

void stepping_reset(const struct options *options)
{
    run = (__typeof__(run)){.options = options, .report_at = options->pieces ?: PROGRESS_INTERVAL};
    step_with(ignore_step);
    stalls_forget();
    if (!options->host)
        clock_keep_ticking();
}

void stepping_start(struct trap_frame *frame)
{
    run.is_recording = true;
    process_visit_pages(observe_page);
    if (!run.options->ceiling)
        libraries_begin();
    frame->flags |= FLAG_TRAP;
    strays_begin(frame);
    /* The dynamic loader's relocations are over. */
    space_code_may_change = regions_at(&space, frame->pc)->access & PAGE_WRITE;
    bool has_room = recorder_start(&recorder, registers_of(frame), frame->flags, frame->pc);
    run.start_room = room_left();
    run.started = run.options->measure ? clock_nanoseconds() : 0;
    bool is_early = recorder.map->header->constructor != MAP_NONE;
    if (is_early) {
        recorder.before_main = UINT32_MAX;
        recorder.step_limit = MAX(recorder.step_limit, LEAST_EARLY_STEPS);
    }
    if (has_room)
        step_with(run.options->ceiling ? count_step : is_early ? record_early_step : record_step);
    else
        stop_recording(frame);
}

/* A library's instruction can meet a barrier too. It is stepped, and the trap after it decides. */
void stepping_resume(struct trap_frame *frame)
{
    if (frame->flags & FLAG_TRAP)
        return;
    frame->flags = (frame->flags | FLAG_TRAP) & ~(uintptr_t)FLAG_RESUME;
    if (recorder_is_own(&recorder, frame->pc))
        trap_step_handler(frame);
}

void stepping_schedule(void)
{
    run.is_scheduled = true;
    step_with(run.step);
    clock_keep_ticking();
}

void stepping_divert(struct trap_frame *frame, enum tag tag)
{
    if (run.is_recording)
        recorder_divert(&recorder, tag, frame->pc);
    frame->flags &= ~(uintptr_t)FLAG_RESUME;
    stalls_forget();
    run.step(frame);
}

static void limit_time(const struct trap_frame *frame)
{
    uint32_t progress = recorder.states - run.spare_steps;
    if (progress != run.progress_at_tick)
        run.ticks_without_progress = 0;
    run.progress_at_tick = progress;
    if (run.ticks_without_progress++ > TICK_HZ + run.options->max_steps / STEPS_PER_TICK)
        process_stop(frame, ENDED_BY_TIMEOUT);
}

void stepping_tick(struct trap_frame *frame)
{
    if (!run.options->host)
        limit_time(frame);
    bool is_in_own_step = run.is_recording && recorder.running; /* a PC thunk's too */
    if (run.is_scheduled && !is_in_own_step && !is_stepped(frame->pc))
        stalls_tick(frame);
}

void stepping_end(const struct trap_frame *last)
{
    struct trap_frame frame = *last;
    frame.flags = (frame.flags | FLAG_TRAP) & ~(uintptr_t)FLAG_RESUME; /* as in every other state */
    if (run.is_recording) {
        if (!recorder.running && frame.vector == EXCEPTION_PROTECTION)
            observe_code(frame.pc); /* only the instruction can tell why */
        recorder_stop(&recorder, registers_of(&frame), frame.flags, frame.pc);
        report_measurements();
    }
    run.is_recording = false;
}

bool stepping_is_recording(void)
{
    return run.is_recording;
}
