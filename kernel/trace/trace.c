#include "kernel/trace/trace.h"

#include "kernel/base/memory.h"
#include "kernel/cpu/cpu.h"
#include "kernel/drivers/clock.h"
#include "kernel/drivers/host.h"
#include "kernel/process/pool.h"
#include "kernel/process/process.h"
#include "lib/record/recorder.h"

#define PROGRESS_INTERVAL (1u << 18)
#define X87_TOP_SHIFT     11

static struct recorder recorder;
static struct recording *const recording = &recorder.recording;

static struct {
    const struct options *options;
    input_source *ask;
    bool is_at_start; /* the breakpoint is on the first instruction to record */
    bool is_recording;
    uint32_t spare_steps; /* what the recording left of the step limit */
    uint64_t started;     /* for the `measure` option */
    size_t start_memory;
} run;

/* A long recording must not cost the program memory that it would otherwise have had. */
static void *take_memory(size_t size)
{
    return memory_free_bytes() < size + pool_promised_bytes() ? NULL : memory_take_dirty(size);
}

static void note_page(uintptr_t address, const uint8_t *bytes)
{
    if (run.is_recording)
        recorder_page(&recorder, address, bytes);
}

static void note_unmapped_page(uintptr_t address)
{
    if (run.is_recording)
        history_unmap(&recording->history, address, recorder_stamp(&recorder));
}

static void report_dirty_pages(void)
{
    process_visit_dirty_pages(note_page);
}

static void read_floats(struct floats *floats)
{
    static struct fpu_image image;
    cpu_save_fpu(&image);
    memcpy(floats->xmm, image.xmm, sizeof floats->xmm);
    memset(floats->st0, 0, sizeof floats->st0);
    if (image.in_use >> (image.status >> X87_TOP_SHIFT & 7) & 1) {
        memcpy(floats->st0, image.st[0], 10);
        floats->st0[sizeof floats->st0 - 1] = 1;
    }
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
                  (unsigned long long)(clock_nanoseconds() - run.started), recording->stepped,
                  recording->states.count - 1, recording_size(recording) - run.start_memory);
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
    run.spare_steps = run.options->max_steps - MIN(recording->stepped, run.options->max_steps);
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
    else if (recording->stepped % PROGRESS_INTERVAL == 0)
        host_tell("steps %u", recording->stepped);
}

/* The least that stepping can cost: the benchmark's yardstick. */
static void count_step(struct trap_frame *frame)
{
    (void)frame;
    recording->stepped++;
}

static void on_system_call_step(struct trap_frame *frame)
{
    trap_step_handler(frame);
}

static void start_recording(struct trap_frame *frame)
{
    run.is_recording = true;
    process_visit_pages(note_page);
    frame->flags |= FLAG_TRAP;
    bool has_room = recorder_start(&recorder, registers_of(frame), frame->flags, frame->pc);
    run.start_memory = recording_size(recording);
    run.started = run.options->measure ? clock_nanoseconds() : 0;
    if (has_room)
        trap_step_handler = run.options->ceiling ? count_step : record_step;
    else
        stop_recording(frame);
}

static void on_breakpoint(struct trap_frame *frame)
{
    if (run.is_at_start) {
        start_recording(frame);
        return;
    }
    /* _start is about to call __libc_start_main(main, ...). */
    uintptr_t main_address = frame->general[REG_DI];
    if (WORD == 4)
        process_read(&main_address, frame->sp, WORD);
    run.is_at_start = true;
    process_break_at(main_address);
}

static void on_output(int descriptor, const char *bytes, size_t size)
{
    output_add(&recording->output, recorder_stamp(&recorder), descriptor, bytes, size);
}

static size_t on_input(char *buffer, size_t size)
{
    if (!run.ask)
        return 0;
    host_tell("stopped");
    size = run.ask(&recording->output, buffer, size);
    host_tell("running");
    return size;
}

static void on_unsupported(uintptr_t number, const char *name)
{
    output_add_refusal(&recording->output,
                       (struct refusal){recorder_stamp(&recorder), number, name});
}

static void on_end(const struct trap_frame *last)
{
    struct trap_frame frame = *last;
    recording->final_pc = frame.pc;
    recording->final_sp = frame.sp;
    if (run.is_recording) {
        recorder_stop(&recorder, registers_of(&frame), frame.flags, frame.pc);
        report_measurements();
    }
    run.is_recording = false;
}

/* Without NX, the stack runs whatever the program asked for. */
static bool can_run(uintptr_t address)
{
    return process_is_code(address) || (recording->no_nx && is_on_stack(address));
}

static const char *prepare(struct bytes archive, const struct program *program)
{
    static const struct recorder_machine machine = {report_dirty_pages, read_floats, can_run};
    static const struct process_hooks hooks = {
        .breakpoint = on_breakpoint,
        .stepped = on_system_call_step,
        .page_mapped = note_page,
        .page_unmapped = note_unmapped_page,
        .output = on_output,
        .input = on_input,
        .unsupported = on_unsupported,
        .ended = on_end,
    };
    const char *error = map_open(&recording->map, program->map);
    if (error || (error = process_load(archive, program, &hooks)))
        return error;
    uint32_t output_room = (uint32_t)MIN(OUTPUT_LIMIT, memory_free_bytes() / 32);
    if (!output_init(&recording->output, &recording->arena, output_room) ||
        !recorder_init(&recorder, &machine, run.options->max_steps))
        return "this machine has too little memory to record it; 32 MiB are enough for a lab";
    const struct map_header *header = recording->map.header;
    run.is_at_start = header->start_kind != START_AT_FIRST_ARGUMENT;
    return process_break_at(recording->map.base + header->start) ? NULL
                                                                 : "it has no code where it starts";
}

const struct recording *trace_program(struct bytes archive, const struct program *program,
                                      const struct options *options, input_source *ask,
                                      const char **error)
{
    memset(&recorder, 0, sizeof recorder);
    recording->arena.take = take_memory;
    recording->region_name = process_region_name;
    run = (__typeof__(run)){.options = options, .ask = ask};
    trap_step_handler = ignore_step;
    if ((*error = prepare(archive, program)))
        return NULL;
    const char *why;
    if (!process_wants_executable_stack() && !cpu_has_nx(&why))
        recording->no_nx = why;

    host_tell("running");
    struct outcome outcome = process_run();
    host_tell("stopped");
    recorder_finish(&recorder, outcome);
    return recording;
}

void trace_forget(void)
{
    process_unload();
    memory_release();
}
