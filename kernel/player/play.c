#include "kernel/player/play.h"

#include "kernel/drivers/console.h"
#include "kernel/drivers/host.h"
#include "kernel/player/stepper.h"
#include "kernel/trace/trace.h"
#include "kernel/views/picture.h"
#include "lib/explain/finding.h"
#include "lib/explain/landmark.h"
#include "lib/views/log/log.h"

extern struct text *log_out;

static const char *program_name(const struct program *program)
{
    struct map map;
    return map_open(&map, program->map) ? "a program" : map_string(&map, map.header->name);
}

static _Noreturn void fail(const char *what, const char *name, const char *reason)
{
    TEXT(message, 600);
    text_add(message, what);
    text_add_safe(message, name, strlen(name));
    text_printf(message, ": %s", reason);
    host_fail(message->string);
}

static uint32_t chosen_moment(const struct recording *recording, const struct program *program)
{
    if (!program->at.data || !recording->states.count)
        return NO_STEP;
    TEXT(error, 400);
    text_add(error, "--at ");
    uint32_t step = named_landmark(recording, program->at, error);
    if (step == NO_STEP)
        host_fail(error->string);
    return step;
}

static int play_program(struct bytes archive, const struct program *program,
                        const struct options *options)
{
    const char *error;
    console_flush();
    const struct recording *recording = trace_program(archive, program, options, NULL, &error);
    if (!recording)
        fail("cannot run ", program_name(program), error);
    log_out = console;
    uint32_t chosen = chosen_moment(recording, program);
    if (options->view == VIEW_JSON)
        show_json(recording, options, chosen);
    else
        show_log(recording, options, chosen);
    console_flush();
    picture_send(recording, options, chosen);

    int status = ending_status(recording);
    if (options->error_exitcode && recording->findings.count)
        status = (int)options->error_exitcode;
    trace_forget();
    return status;
}

/* Of several programs, the first that fails gives the status. */
int play_archive(struct bytes archive, const struct options *options)
{
    const char *error = archive_check(archive);
    if (error)
        fail("cannot read ", "the boot archive", error);
    if (options->view == VIEW_STEPPER)
        return stepper_run(archive, options);

    int status = 0;
    unsigned played = 0;
    struct program program;
    for (unsigned index = 0; archive_program(archive, index, &program); index++) {
        if (options->lab[0] && strcmp(options->lab, program_name(&program)) != 0)
            continue;
        if (played++ && options->view == VIEW_LOG)
            print("\n");
        int program_status = play_program(archive, &program, options);
        status = status ? status : program_status;
    }
    if (!played)
        fail("cannot run ", options->lab[0] ? options->lab : "anything",
             "the boot archive has no such program");
    return status;
}
