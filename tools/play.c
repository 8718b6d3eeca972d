/* From programs to boots: one for each row of programs that have the same word size. */
#include "tools/play.h"

#include "tools/base/files.h"
#include "tools/beside/beside.h"
#include "tools/machine/boot_archive.h"
#include "tools/machine/input.h"
#include "tools/machine/recorder.h"
#include "tools/machine/rehearsal.h"
#include "tools/machine/relay.h"
#include "tools/output/explain.h"
#include "tools/output/pictures.h"
#include "tools/output/pieces.h"
#include "tools/program/dialect.h"
#include "tools/program/flags.h"

#define PIECE_STEPS 32768

/* Whether the replay and the checks begin while the program still runs. */
static bool wants_pieces(const struct request *request, unsigned count)
{
    return request->command == COMMAND_RUN && count == 1 && !request->beside;
}

static GString *hosted_options(const struct request *request, struct program *const *programs,
                               unsigned count, bool has_terminal)
{
    GString *options = request_kernel_options(request, programs, count);
    g_string_append(options, " host exit");
    g_string_append(options, request->command == COMMAND_STEP ? " view=stepper" : " virtio");
    if (request->command == COMMAND_RUN)
        g_string_append(options, " explain=host");
    if (wants_pieces(request, count))
        g_string_append_printf(options, " pieces=%u", PIECE_STEPS);
    if (input_is_piped())
        g_string_append(options, " piped");
    if ((!programs[0]->is_lab || request->beside) && !request->no_intro)
        g_string_append(options, " no-intro");
    if (has_terminal) {
        unsigned columns = 0, rows = 0;
        terminal_size(&columns, &rows);
        g_string_append_printf(options, " columns=%u rows=%u", columns, rows);
    }
    if (request->json)
        g_string_append(options, " view=json");
    if (request->error_exitcode)
        g_string_append_printf(options, " error-exitcode=%u", request->error_exitcode);
    if (request->svg_path)
        g_string_append(options, " svg");
    if (request->html_path)
        g_string_append(options, " html");
    const char *extra = g_getenv("FRAMEWALK_KERNEL_OPTIONS");
    if (extra)
        g_string_append_printf(options, " %s", extra);
    return options;
}

/* The kernel has sent a parcel for each program that it ran. The status is the first that is not 0.
 */
static int explain_all(const struct request *request, const char *kernel_options,
                       struct program *const *programs, unsigned count,
                       const GByteArray *recordings, GError **error)
{
    struct options options;
    TEXT(reported_by_kernel, 1);
    options_parse(&options, kernel_options, reported_by_kernel);
    int result = 0;
    struct bytes rest = {recordings->data, recordings->len};
    while (rest.size && count--) {
        struct program *program = *programs++;
        if (options.lab[0] && strcmp(options.lab, program->name) != 0)
            continue;
        struct explanation wanted = {program->map,
                                     request->wishes.at,
                                     &options,
                                     request->svg_path,
                                     request->html_path,
                                     request->slide,
                                     request->blank,
                                     program->moment,
                                     .follows = rest.data != recordings->data,
                                     .accepts_limit = request->has_max_steps,
                                     .time = program->time};
        if (request->beside) /* the moment and the pictures are the comparison's */
            wanted.at = wanted.svg_path = wanted.html_path = NULL;
        const uint8_t *parcel = rest.data;
        int status = (program->bits == 64 ? explain_64 : explain_32)(&wanted, &rest, error);
        if (status < 0)
            return status;
        if (request->beside)
            program->recorded = g_byte_array_append(g_byte_array_new(), parcel, rest.data - parcel);
        result = result ? result : status;
    }
    return result;
}

static bool prepare(const struct request *request, GPtrArray *list, GError **error)
{
    return ((const struct program *)list->pdata[0])->map ||
           (programs_build(list, error) &&
            record_kernels((struct program *const *)list->pdata, list->len, request, error));
}

/* The machine gets ready while the programs are built. */
static struct qemu *build_and_boot(const struct request *request, const struct machine *machine,
                                   GPtrArray *list, unsigned first, unsigned count, GError **error)
{
    struct program *const *programs = (struct program *const *)list->pdata + first;
    if (list->len == 1 && rehearsal_suits(machine, programs[0])) {
        g_autoptr(Rehearsal) rehearsal = rehearsal_start(machine, error);
        if (rehearsal && !g_getenv("FRAMEWALK_KERNEL_OPTIONS"))
            rehearsal_await(rehearsal, programs[0]);
        if (!rehearsal || !prepare(request, list, error))
            return NULL;
        struct qemu *rehearsed = rehearsal_hand_over(rehearsal, programs[0]);
        if (rehearsed)
            return rehearsed;
    }
    g_autoptr(Qemu) qemu = qemu_start(machine, error);
    if (!qemu || !prepare(request, list, error) ||
        !boot_archive_write(machine->archive, programs, count, error))
        return NULL;
    qemu_boot(qemu, machine);
    return g_steal_pointer(&qemu);
}

static int boot(const struct request *request, const struct terminal *terminal, GPtrArray *list,
                unsigned first, unsigned count, GError **error)
{
    struct program *const *programs = (struct program *const *)list->pdata + first;
    g_auto(descriptor) archive = scratch_open(error);
    if (archive < 0)
        return -1;
    g_autoptr(GString) options = hosted_options(request, programs, count, terminal);
    struct machine machine = {
        .bits = programs[0]->bits,
        .archive = archive,
        .kernel_options = options->str,
        .steps = request->max_steps,
        .stepper = request->command == COMMAND_STEP,
        .window = request->window,
    };
    g_autoptr(Qemu) qemu = build_and_boot(request, &machine, list, first, count, error);
    if (!qemu)
        return -1;
    if (wants_pieces(request, count)) {
        qemu->reader.take = machine.bits == 64 ? load_pieces_64 : load_pieces_32;
        qemu->reader.map = programs[0]->map;
    }
    g_autoptr(GByteArray) recordings = g_byte_array_new();
    int status = relay_until_exit(qemu, request, terminal, recordings, error);
    if (status < 0)
        return status;
    relay_note_times(qemu, request, programs, count);
    int explained = explain_all(request, options->str, programs, count, recordings, error);
    return status && explained >= 0 ? status : explained;
}

/* The status is the first that is not 0. */
static int boot_all(const struct request *request, const struct terminal *terminal, GPtrArray *list,
                    GError **error)
{
    struct program *const *programs = (struct program *const *)list->pdata;
    int result = 0;
    for (unsigned first = 0, end = 0; first < list->len; first = end) {
        while (end < list->len && programs[end]->bits == programs[first]->bits)
            end++;
        int status = boot(request, terminal, list, first, end - first, error);
        if (status < 0)
            return status;
        result = result ? result : status;
    }
    return result;
}

/* The command records a kernel by itself, so a log of one needs no boot of ours. */
static int run_alone(const struct request *request, GPtrArray *list, GError **error)
{
    struct program *program = list->pdata[0];
    if (!prepare(request, list, error))
        return -1;
    if (!program->parcel)
        return boot_all(request, NULL, list, error);
    g_autoptr(GString) options = hosted_options(request, &program, 1, false);
    g_autoptr(GByteArray) parcel = g_bytes_unref_to_array(g_steal_pointer(&program->parcel));
    return explain_all(request, options->str, &program, 1, parcel, error);
}

static bool choose_programs(GPtrArray *programs, const struct request *request, GError **error)
{
    if (request->names->len == 0)
        return programs_add_course(programs, flags_bits(request->wishes.flags, 32),
                                   &request->wishes, error);
    return programs_add(programs, (char **)request->names->pdata, &request->wishes, error);
}

/* `wishes` must last as long as the programs. */
static bool add_second_build(GPtrArray *programs, const struct request *request,
                             struct wishes *wishes, GError **error)
{
    if (programs->len != 1)
        return fail(error, "--beside compares two builds of one program, not of %u", programs->len);
    wishes->flags = request->beside;
    return programs_add(programs, (char **)request->names->pdata, wishes, error);
}

int play(const struct request *request, GError **error)
{
    struct wishes second = request->wishes;
    g_autoptr(GPtrArray) programs = programs_new();
    if (!choose_programs(programs, request, error) ||
        !pictures_check(request, programs->len, error) ||
        (request->beside && !add_second_build(programs, request, &second, error)) ||
        !dialects_settle(programs, error))
        return -1;
    if (request->command == COMMAND_RUN && !request->wishes.input &&
        !input_offer(programs, request->timeout, error))
        return -1;
    if (request->command == COMMAND_RUN && programs->len == 1 &&
        program_may_be_kernel(programs->pdata[0]) && !g_getenv("FRAMEWALK_KERNEL_OPTIONS"))
        return run_alone(request, programs, error);
    const struct terminal *terminal = NULL; /* unless the stepper draws on it */
    if (request->command == COMMAND_STEP && !request->window && !(terminal = terminal_open(error)))
        return -1;
    int status = boot_all(request, terminal, programs, error);
    if (status >= 0 && request->beside &&
        !beside_write(request, (struct program **)programs->pdata, error))
        return -1;
    input_advise();
    return status;
}
