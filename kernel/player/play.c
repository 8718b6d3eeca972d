#include "kernel/drivers/console.h"
#include "kernel/drivers/host.h"
#include "kernel/drivers/virtio.h"
#include "kernel/player/player.h"
#include "kernel/trace/trace.h"
#include "lib/views/report.h"

const char *name_of_program(const struct program *program)
{
    struct map map;
    return map_open(&map, program->map) ? "a program" : map_string(&map, map.header->name);
}

static int explain(const struct program *program, const struct options *options)
{
    const struct recording *recording = trace_replay();
    uint32_t chosen;
    TEXT(error, 400);
    if (!report_moment(recording, program->at, &chosen, error))
        host_fail("%s", error->string);
    report_run(console, recording, options, chosen);
    return report_status(recording, options);
}

static int play_program(struct bytes archive, const struct program *program,
                        const struct options *options)
{
    const char *error;
    console_flush();
    const struct parcel *parcel = trace_program(archive, program, options, NULL, &error);
    if (!parcel)
        host_fail("cannot run %s: %s", name_of_program(program), error);
    if (options->explain == EXPLAIN_IN_HOST || options->svg || options->html)
        parcel_write(parcel, host_send_recording);
    return options->explain == EXPLAIN_IN_KERNEL ? explain(program, options) : 0;
}

/* Of several programs, the first that fails gives the status. */
int play_archive(struct bytes archive, const struct options *options)
{
    if (options->rehearse) {
        uint8_t programs_are_there;
        trace_rehearse(archive, options);
        virtio_read(&programs_are_there, 1);
    }
    const char *error = archive_check(archive);
    if (error)
        host_fail("cannot read the boot archive: %s", error);
    if (options->view == VIEW_STEPPER)
        return stepper_run(archive, options);

    int status = 0;
    unsigned played = 0;
    struct program program;
    for (unsigned index = 0; archive_program(archive, index, &program); index++) {
        if (options->lab[0] && strcmp(options->lab, name_of_program(&program)) != 0)
            continue;
        if (played++ && options->view == VIEW_LOG && options->explain == EXPLAIN_IN_KERNEL)
            print("\n");
        int program_status = play_program(archive, &program, options);
        status = status ? status : program_status;
    }
    if (!played)
        host_fail("cannot run %s: the boot archive has no such program",
                  options->lab[0] ? options->lab : "anything");
    return status;
}
