#include "tools/machine/rehearsal.h"

#include "lib/format/ustar.h"
#include "tools/base/files.h"
#include "tools/machine/boot_archive.h"

#include <sys/socket.h>
#include <unistd.h>

#define ROOM (MIB / 2) /* behind the archive. To send more would take longer than a new boot */

struct rehearsal {
    struct machine machine;
    struct qemu *qemu;
    GThread *packer; /* until it is joined, it has all the rest to itself */
    GTree *libraries;
    uint32_t end; /* of the archive's members; 0 if it could not be written */
    struct program *awaited;
    bool has_program;
};

/* It takes a second processor, and the virtio port. A machine with options of the user's may be
 * waiting for a debugger. C++ brings a library that is too large to send. */
bool rehearsal_suits(const struct machine *machine, const struct program *program)
{
    return g_get_num_processors() > 1 && !machine->stepper && !g_getenv("FRAMEWALK_QEMU_OPTIONS") &&
           !program->elf && !program_may_be_kernel(program) && program_has(program, FILE_C) &&
           !program_has(program, FILE_CPP);
}

static void *pack_and_boot(void *data)
{
    struct rehearsal *rehearsal = data;
    int archive = rehearsal->machine.archive;
    g_autofree char *path =
        data_path(rehearsal->machine.bits == 64 ? "rehearsal-64.elf" : "rehearsal-32.elf");
    g_autoptr(ElfFile) program = elf_file_read(path, path, NULL);
    if (!program || !libraries_collect(rehearsal->libraries, program, path, NULL) ||
        !boot_archive_write_rehearsal(archive, program, rehearsal->libraries))
        return NULL;
    off_t end = lseek(archive, 0, SEEK_END) - (off_t)USTAR_END;
    if (ftruncate(archive, end + (off_t)ROOM) == 0) {
        rehearsal->end = (uint32_t)end;
        qemu_boot(rehearsal->qemu, &rehearsal->machine);
    }
    return NULL;
}

struct rehearsal *rehearsal_start(const struct machine *machine, GError **error)
{
    g_autoptr(Rehearsal) rehearsal = g_new(struct rehearsal, 1);
    *rehearsal = (struct rehearsal){*machine, .libraries = libraries_new()};
    g_autofree char *options = g_strconcat(machine->kernel_options, " rehearse", NULL);
    rehearsal->machine.kernel_options = options;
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

/* Ctrl-Z cuts a send short that is waiting for the machine. */
static void send_all(int socket, const char *bytes, size_t size)
{
    for (ssize_t sent; size && (sent = send(socket, bytes, size, MSG_NOSIGNAL)) > 0; size -= sent)
        bytes += sent;
}

/* Any error here comes again, with its message, when the program gets its own machine. */
static void send_program(struct rehearsal *rehearsal, struct program *program)
{
    g_clear_pointer(&rehearsal->packer, g_thread_join);
    g_autoptr(GTree) libraries = libraries_new();
    g_auto(descriptor) file = scratch_open(NULL);
    if (file < 0 || !rehearsal->end || !libraries_collect(libraries, program->elf, "", NULL) ||
        !drop_rehearsed(libraries, rehearsal->libraries) ||
        !boot_archive_write_parts(file, &program, 1, libraries, NULL))
        return;
    g_autofree char *path = scratch_path(file);
    g_autoptr(GBytes) rest = read_file(path, ROOM, NULL);
    if (!rest)
        return;
    size_t size = g_bytes_get_size(rest);
    uint32_t place[] = {GUINT32_TO_LE(rehearsal->end), GUINT32_TO_LE(size)};
    int socket = rehearsal->qemu->channels[CHANNEL_RECORDINGS];
    send(socket, place, sizeof place, MSG_NOSIGNAL);
    send_all(socket, g_bytes_get_data(rest, NULL), size);
    rehearsal->has_program = true;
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
