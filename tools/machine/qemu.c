/* QEMU's command line. Files go in as descriptors, since a comma or a space would end a path. */
#include "tools/machine/qemu.h"

#include "lib/format/protocol.h"
#include "tools/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define BASE_MEMORY    (256 * MIB)
#define BYTES_PER_STEP 64
#define MOST_MEMORY_32 (896 * MIB)
#define MOST_MEMORY_64 (3072 * MIB)

/* Of the address space, QEMU takes this much beside the machine's memory. */
#define QEMU_SPACE   (400 * MIB)
#define LEAST_MEMORY (64 * MIB)

/* The plain models lack NX on i386, and instructions that students' assembly may use; lzcnt would
 * even run as bsr. QEMU hangs on xsave without xsaveopt. Without an APIC, which qboot would leave
 * masked, interrupts come straight from the PIC. */
#define CPU_FEATURES                                                                               \
    "+nx,+ssse3,+sse4.1,+sse4.2,+popcnt,+abm,+bmi1,+bmi2,+adx,+movbe,+aes,+pclmulqdq,+xsave,+"     \
    "xsaveopt,"                                                                                    \
    "+avx,+avx2,+fma,+f16c,+sse4a,+rdrand,+rdtscp,+clflushopt,+clwb,-apic"

static const char *const channel_names[CHANNEL_COUNT] = {
    [CHANNEL_SERIAL] = "serial",
    [CHANNEL_LOG] = "log",
    [CHANNEL_RECORDINGS] = "recordings",
    [CHANNEL_CONTROL] = "control",
};

/* What `ulimit -v` leaves for the machine. */
static uint64_t memory_allowed(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur - MIN(limit.rlim_cur, QEMU_SPACE);
}

/* A module takes some of the memory, and a shared archive none. A program gets as much with either.
 */
static uint64_t memory_size(const struct machine *machine)
{
    struct stat archive = {0};
    fstat(machine->archive, &archive);
    uint64_t most = MIN(machine->bits == 64 ? MOST_MEMORY_64 : MOST_MEMORY_32, memory_allowed());
    uint64_t wanted =
        BASE_MEMORY + MAX(archive.st_size, HOST_SHARED_SIZE) + BYTES_PER_STEP * machine->steps;
    uint64_t module = machine->shares_archive ? 0 : archive.st_size;
    return MIN(MIN(wanted, most - HOST_SHARED_SIZE) + module, most);
}

static void add_hardware(struct child *process, const struct machine *machine)
{
    child_add(process, machine->bits == 64 ? "qemu-system-x86_64" : "qemu-system-i386");
    child_add_words(process, "-nodefaults -no-user-config -no-reboot");
    child_add_words(process, "-accel tcg,tb-size=%d", TRANSLATION_MIB);
    child_add_words(process, "-machine pc,acpi=off,hpet=off,smm=off,vmport=off");
    child_add_words(process, "-cpu qemu%d," CPU_FEATURES, machine->bits);
    child_add_words(process, "-seed 1"); /* for rdrand */
    child_add_words(process, "-serial chardev:serial -device isa-debugcon,chardev=control");
    child_add_words(process, "-device isa-debug-exit,iobase=0xf4,iosize=4");
    if (machine->window)
        child_add_words(process, "-name framewalk -display gtk -vga std");
    else
        child_add_words(process, "-display none");
    if (!machine->stepper) {
        /* qboot reports the right interrupt line for slot 3, and the wrong one for slot 2. */
        child_add_words(process, "-device virtio-serial-pci,addr=3,max_ports=3");
        child_add_words(process, "-device virtserialport,chardev=log,nr=1");
        child_add_words(process, "-device virtserialport,chardev=recordings,nr=2");
    }
}

static bool add_channels(struct qemu *qemu, GError **error)
{
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        int ends[2];
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
            return fail(error, "cannot make a socket for QEMU: %s", g_strerror(errno));
        qemu->channels[i] = ends[0];
        qemu->far_ends[i] = child_give(qemu->process, ends[1]);
    }
    return true;
}

/* QEMU waits for the end of this pipe before it looks at any file. */
static bool add_settings(struct qemu *qemu, GError **error)
{
    if (!g_unix_open_pipe(qemu->settings, FD_CLOEXEC, error))
        return false;
    child_add_words(qemu->process, "-readconfig /dev/fd/%d",
                    child_give(qemu->process, dup(qemu->settings[0])));
    return true;
}

static void add_archive(struct child *process, const struct machine *machine)
{
    int archive = child_give(process, dup(machine->archive));
    if (!machine->shares_archive) {
        child_add_words(process, "-initrd /dev/fd/%d", archive);
        return;
    }
    child_add_words(process,
                    "-object memory-backend-file,id=archive,share=on,size=%d,mem-path=/dev/fd/%d",
                    HOST_SHARED_SIZE, archive);
    child_add_words(process, "-device ivshmem-plain,memdev=archive,addr=%d", HOST_SHARED_SLOT);
}

static bool add_software(struct child *process, const struct machine *machine, GError **error)
{
    g_autofree char *path =
        data_path(machine->bits == 64 ? "kernel-x86_64.elf" : "kernel-i386.elf");
    int kernel = open(path, O_RDONLY | O_CLOEXEC);
    if (kernel < 0)
        return fail(error, "%s: %s; build or install framewalk again", path, g_strerror(errno));
    child_add_words(process, "-kernel /dev/fd/%d", child_give(process, kernel));
    add_archive(process, machine);
    child_add(process, "-append");
    child_add(process, machine->kernel_options);

    const char *extra = g_getenv("FRAMEWALK_QEMU_OPTIONS");
    if (extra && *extra)
        return child_add_line(process, extra, "FRAMEWALK_QEMU_OPTIONS", error);
    /* qboot starts in half the time of a full BIOS, but sets up no screen and no added device. */
    if (!machine->stepper)
        child_add_words(process, "-bios qboot.rom");
    return true;
}

struct qemu *qemu_new(GError **error)
{
    if (memory_allowed() < LEAST_MEMORY) {
        fail(error, "QEMU needs more address space; raise `ulimit -v` to %zu or more",
             (QEMU_SPACE + LEAST_MEMORY) / 1024);
        return NULL;
    }
    g_autoptr(Qemu) qemu = g_new0(struct qemu, 1);
    qemu->settings[0] = qemu->settings[1] = -1;
    qemu->run_times = g_array_new(FALSE, FALSE, sizeof(double));
    qemu->process = child_new("qemu-system-x86");
    for (int i = 0; i < CHANNEL_COUNT; i++)
        qemu->channels[i] = -1;
    qemu->messages = scratch_open(error);
    return qemu->messages >= 0 && add_channels(qemu, error) ? g_steal_pointer(&qemu) : NULL;
}

struct qemu *qemu_start(const struct machine *machine, GError **error)
{
    g_autoptr(Qemu) qemu = qemu_new(error);
    if (!qemu)
        return NULL;
    add_hardware(qemu->process, machine);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        child_add_words(qemu->process, "-chardev socket,id=%s,fd=%d", channel_names[i],
                        qemu->far_ends[i]);
    if (!add_settings(qemu, error) || !add_software(qemu->process, machine, error) ||
        !child_start(qemu->process, qemu->messages, error))
        return NULL;
    return g_steal_pointer(&qemu);
}

void qemu_boot(struct qemu *qemu, const struct machine *machine)
{
    dprintf(qemu->settings[1], "[memory]\nsize = \"%zuK\"\n", memory_size(machine) / 1024);
    close(qemu->settings[1]);
    qemu->settings[1] = -1;
}

void qemu_free(struct qemu *qemu)
{
    child_free(qemu->process);
    g_array_unref(qemu->run_times);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        close(qemu->channels[i]);
    close(qemu->messages);
    close(qemu->settings[0]);
    close(qemu->settings[1]);
    g_free(qemu);
}
