#include "tools/machine/rehearsal.h"

#include "lib/format/protocol.h"
#include "lib/format/ustar.h"
#include "tools/base/files.h"
#include "tools/base/limits.h"
#include "tools/machine/boot_archive.h"

#include <sys/socket.h>
#include <unistd.h>

struct rehearsal {
    struct machine machine;
    struct qemu *qemu;
    GThread *packer; /* until it is joined, it has all the rest to itself */
    GTree *libraries;
    struct program *awaited;
    bool is_booted, has_program;
};

/* It takes a second processor, and the virtio port. A machine with options of the user's may be
 * waiting for a debugger. */
bool rehearsal_suits(const struct machine *machine, const struct program *program)
{
    return g_get_num_processors() > 1 && !machine->stepper && !g_getenv("FRAMEWALK_QEMU_OPTIONS") &&
           !program->elf && !program_may_be_kernel(program) &&
           (program_has(program, FILE_C) || program_has(program, FILE_CPP));
}

static bool fits(int archive)
{
    return lseek(archive, 0, SEEK_CUR) <= HOST_SHARED_SIZE;
}

static void *pack_and_boot(void *data)
{
    struct rehearsal *rehearsal = data;
    int archive = rehearsal->machine.archive;
    g_autofree char *path =
        data_path(rehearsal->machine.bits == 64 ? "rehearsal-64.elf" : "rehearsal-32.elf");
    g_autoptr(ElfFile) program = elf_file_read(path, path, NULL);
    if (!program || limits_file_size() < HOST_SHARED_SIZE ||
        !libraries_collect(rehearsal->libraries, program, path, NULL) ||
        !boot_archive_write_rehearsal(archive, program, rehearsal->libraries) || !fits(archive) ||
        ftruncate(archive, HOST_SHARED_SIZE) != 0)
        return NULL;
    lseek(archive, -(off_t)USTAR_END, SEEK_CUR); /* where the program goes */
    qemu_boot(rehearsal->qemu, &rehearsal->machine);
    rehearsal->is_booted = true;
    return NULL;
}

struct rehearsal *rehearsal_start(const struct machine *machine, GError **error)
{
    g_autoptr(Rehearsal) rehearsal = g_new(struct rehearsal, 1);
    *rehearsal = (struct rehearsal){*machine, .libraries = libraries_new()};
    g_autofree char *options = g_strconcat(machine->kernel_options, " rehearse", NULL);
    rehearsal->machine.kernel_options = options;
    rehearsal->machine.shares_archive = true;
    rehearsal->machine.archive = scratch_open(error);
    if (rehearsal->machine.archive < 0 ||
        !(rehearsal->qemu = qemu_start(&rehearsal->machine, error)))
        return NULL;
    rehearsal->packer = g_thread_try_new("rehearsal", pack_and_boot, rehearsal, NULL);
    return g_steal_pointer(&rehearsal);
}

/* Leaves those that the machine lacks. False if it has one that the program must not find. */
static bool drop_rehearsed(GTree *libraries, GTree *rehearsed)
{
    for (GTreeNode *node = g_tree_node_first(rehearsed); node; node = g_tree_node_next(node)) {
        const struct elf_file *there = g_tree_node_value(node);
        const struct elf_file *wanted = g_tree_lookup(libraries, g_tree_node_key(node));
        if (!wanted || !g_bytes_equal(wanted->bytes, there->bytes))
            return false;
        g_tree_remove(libraries, g_tree_node_key(node));
    }
    return true;
}

/* Any error here comes again, with its message, when the program gets its own machine. */
static void send_program(struct rehearsal *rehearsal, struct program *program)
{
    g_clear_pointer(&rehearsal->packer, g_thread_join);
    g_autoptr(GTree) libraries = libraries_new();
    int archive = rehearsal->machine.archive;
    rehearsal->has_program =
        rehearsal->is_booted && libraries_collect(libraries, program->elf, "", NULL) &&
        drop_rehearsed(libraries, rehearsal->libraries) &&
        boot_archive_write_parts(archive, &program, 1, libraries, NULL) && fits(archive) &&
        send(rehearsal->qemu->channels[CHANNEL_RECORDINGS], "", 1, MSG_NOSIGNAL) == 1;
}

static void send_draft(GBytes *map, void *data)
{
    struct rehearsal *rehearsal = data;
    struct program draft = *rehearsal->awaited;
    draft.map = map;
    send_program(rehearsal, &draft);
    g_bytes_unref(map);
}

void rehearsal_await(struct rehearsal *rehearsal, struct program *program)
{
    rehearsal->awaited = program;
    program->on_draft.call = send_draft;
    program->on_draft.data = rehearsal;
}

struct qemu *rehearsal_hand_over(struct rehearsal *rehearsal, struct program *program)
{
    if (!rehearsal->awaited)
        send_program(rehearsal, program);
    return rehearsal->has_program ? g_steal_pointer(&rehearsal->qemu) : NULL;
}

void rehearsal_free(struct rehearsal *rehearsal)
{
    g_clear_pointer(&rehearsal->packer, g_thread_join);
    g_clear_pointer(&rehearsal->qemu, qemu_free);
    g_tree_unref(rehearsal->libraries);
    close(rehearsal->machine.archive);
    g_free(rehearsal);
}
