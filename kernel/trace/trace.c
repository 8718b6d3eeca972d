#include "kernel/trace/trace.h"

#include "kernel/base/memory.h"
#include "kernel/drivers/host.h"
#include "kernel/drivers/input.h"
#include "kernel/process/process.h"
#include "kernel/trace/corrections.h"
#include "kernel/trace/observe.h"
#include "kernel/trace/stepping.h"
#include "lib/check/check.h"
#include "lib/check/library/sources.h"
#include "lib/record/replay/replay.h"

#define LARGEST_BLOCK (2047u << 20)

static struct map map;
static struct parcel parcel;
static uint8_t *block; /* the recorder's */
static size_t block_size;
static input_source *ask_for;
static struct bytes growing_archive;
static bool is_at_start; /* the breakpoint is on the first instruction to record */

static void record_thread_pointer(void)
{
    if (process_thread_pointer() && map_count(&map, MAP_THREAD_LOCALS))
        write_word(&recorder.writer, TAG_THREAD_POINTER, process_thread_pointer());
}

static void on_breakpoint(struct trap_frame *frame)
{
    if (is_at_start) {
        record_thread_pointer();
        stepping_start(frame);
        return;
    }
    /* _start is about to call __libc_start_main(main, ...). */
    uintptr_t main_address = frame->general[REG_DI];
    if (WORD == 4)
        space_read(&main_address, frame->sp, WORD);
    is_at_start = true;
    process_break_at(main_address);
}

static void on_call(const struct trap_frame *frame, const char *name)
{
    if (stepping_is_recording() && recorder.running)
        observe_trap(frame, name);
}

static void on_fault(struct trap_frame *frame)
{
    correct_stack_fault(frame);
    if (stepping_is_recording())
        observe_trap(frame, NULL);
}

static void on_held_up(bool thread_ends)
{
    if (stepping_is_recording())
        recorder_hold_up(&recorder, thread_ends);
}

static void on_switch(struct trap_frame *frame, unsigned thread)
{
    if (stepping_is_recording()) {
        recorder_switch(&recorder, thread);
        record_thread_pointer();
    }
    stepping_divert(frame, TAG_RESUME);
}

static void on_new_page(uintptr_t address, const uint8_t *bytes)
{
    if (stepping_is_recording())
        observe_page(address, bytes);
}

static void on_unmapped_page(uintptr_t address)
{
    if (stepping_is_recording())
        recorder_unmap(&recorder, address);
}

static void on_output(int descriptor, const char *bytes, size_t size)
{
    output_add(&recorder.output, recorder.states, descriptor, bytes, size);
}

static size_t on_input(char *buffer, size_t size)
{
    static unsigned misses;
    if (!ask_for && !misses++)
        host_tell("no-input");
    if (!ask_for)
        return 0;
    host_tell("stopped");
    size = ask_for(&recorder.output, buffer, size);
    host_tell("running");
    return size;
}

static void on_unsupported(uintptr_t number, const char *name)
{
    struct refusal refusal = {.number = number, .stamp = recorder.states};
    text_add(TEXT_IN(refusal.name), name ? name : "");
    output_add_refusal(&recorder.output, refusal);
}

/* Before the first step, it is the dynamic loader that searches. */
static void on_missed_file(const char *path)
{
    struct refusal refusal = {.stamp = recorder.states, .is_file = true};
    text_add(TEXT_IN(refusal.name), path);
    if (recorder.states)
        output_add_refusal(&recorder.output, refusal);
}

static void on_end(const struct trap_frame *last)
{
    parcel.facts.final_pc = last->pc;
    parcel.facts.final_sp = last->sp;
    stepping_end(last);
}

static const struct process_hooks hooks = {
    .breakpoint = on_breakpoint,
    .called = on_call,
    .faulted = on_fault,
    .barrier_opened = stepping_resume,
    .ticked = stepping_tick,
    .needs_steps = stepping_schedule,
    .held_up = on_held_up,
    .diverted = stepping_divert,
    .switched = on_switch,
    .page_mapped = on_new_page,
    .page_unmapped = on_unmapped_page,
    .output = on_output,
    .input = on_input,
    .gave_input = observe_input,
    .unsupported = on_unsupported,
    .missed_file = on_missed_file,
    .ended = on_end,
};

/* The recorder gets half of the memory for good. The other half is first the program's, and then
 * the replay's. */
static void share_memory(void)
{
    memory_release();
    if (block)
        return;
    block_size = align_down(MIN(memory_free_bytes() / 2, LARGEST_BLOCK), PAGE_SIZE);
    while (block_size && !(block = memory_take_dirty(block_size)))
        block_size = align_down(block_size / 4 * 3, PAGE_SIZE);
    memory_keep();
}

/* Once the real program is on its way, the rest of the rehearsal would only delay it. */
static void on_rehearsed_call(const struct trap_frame *frame, const char *name)
{
    (void)name;
    if (archive_find(growing_archive, "programs/0/elf").data)
        process_stop(frame, ENDED_BY_TIMEOUT);
}

void trace_rehearse(struct bytes archive, const struct options *options)
{
    static const uint8_t name[] = "rehearsal";
    struct program program = {archive_find(archive, "rehearsal/elf"),
                              .arguments = {name, sizeof name}};
    struct process_hooks rehearsed = hooks;
    rehearsed.called = on_rehearsed_call;
    growing_archive = archive;
    share_memory();
    stepping_reset(options);
    if (!process_load(archive, &program, &rehearsed))
        process_run();
    process_unload();
}

static const char *prepare(struct bytes archive, const struct program *program, uint32_t step_limit)
{
    share_memory();
    const char *error = map_open(&map, program->map);
    if (error || (error = process_load(archive, program, &hooks)))
        return error;
    if (!observe_begin(&map, step_limit, block, block_size))
        return "this machine has too little memory to record it; 32 MiB are enough for a lab";
    is_at_start = map.header->start_kind != START_AT_FIRST_ARGUMENT;
    uint32_t first =
        map.header->constructor == MAP_NONE ? map.header->start : map.header->constructor;
    return process_break_at(map.base + first) ? NULL : "it has no code where it starts";
}

const struct parcel *trace_program(struct bytes archive, const struct program *program,
                                   const struct options *options, input_source *ask,
                                   const char **error)
{
    memory_release();
    memset(&parcel, 0, sizeof parcel);
    if (program->parcel.data) { /* a kernel, which the command has recorded */
        *error = map_open(&map, program->map)
                     ?: parcel_read(&parcel,
                                    &(struct bytes){program->parcel.data, program->parcel.size});
        return *error ? NULL : &parcel;
    }
    ask_for = ask;
    stepping_reset(options);
    *error = prepare(archive, program, options->max_steps);
    if (!*error) {
        host_tell("running");
        parcel.facts.outcome = process_run();
        host_tell("stopped");
        observe_end(&parcel);
    }
    process_unload();
    return *error ? NULL : &parcel;
}

static size_t spared;

static void *take_memory(size_t size)
{
    return memory_free_bytes() < size + spared ? NULL : memory_take_dirty(size);
}

/* The host keeps the time, and at a real PC Ctrl-C does the same. */
static bool is_stopped(bool begins)
{
    bool stop = input_poll_stop();
    if (begins)
        host_tell("checking");
    return stop && !begins;
}

const struct recording *trace_replay(void)
{
    static struct recording recording;
    memory_release();
    spared = memory_free_bytes() / 3; /* for the checks */
    time_is_up = is_stopped;
    recording_begin(&recording, &map, take_memory);
    recording_replay(&recording, &parcel);
    spared = 0;
    check_recording(&recording);
    sources_find(&recording);
    host_tell("stopped");
    return &recording;
}
