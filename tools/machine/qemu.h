/* The emulated PC. Each of its lines to the host is a socket: see lib/format/protocol.h. */
#pragma once

#include "tools/base/child.h"

#include <stdint.h>

#define TRANSLATION_MIB 32 /* for translated code, which would by default get 1 GiB */

enum channel { CHANNEL_SERIAL, CHANNEL_LOG, CHANNEL_RECORDINGS, CHANNEL_CONTROL, CHANNEL_COUNT };

struct machine {
    int bits;
    int archive; /* a scratch file */
    const char *kernel_options;
    uint64_t steps; /* how many it needs the memory for */
    bool stepper, window;
    bool shares_archive; /* for a rehearsal: see protocol.h */
};

struct qemu {
    struct child *process;
    int channels[CHANNEL_COUNT];
    int far_ends[CHANNEL_COUNT]; /* their numbers in QEMU */
    GArray *run_times;           /* the seconds that each program has taken */
    size_t most_recordings;      /* unless 0: the relay ends early once it has more bytes of them */
    struct {                     /* unless NULL: may take from those while QEMU still runs */
        void (*take)(GBytes *map, GByteArray *recordings);
        GBytes *map;
    } reader;
    int messages;    /* a scratch file with QEMU's own output */
    int settings[2]; /* a pipe; with both ends open here, writing to it cannot fail */
};

/* With its channels and no command line yet. NULL on failure. */
struct qemu *qemu_new(GError **error);

/* Starting takes about as long as compiling, so the two are done side by side: the archive need not
 * be written until qemu_boot. NULL if it cannot start. */
struct qemu *qemu_start(const struct machine *machine, GError **error);
void qemu_boot(struct qemu *qemu, const struct machine *machine);

/* Kills QEMU if it still runs. */
void qemu_free(struct qemu *qemu);

typedef struct qemu Qemu;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Qemu, qemu_free)
