/* Most of a short run's time goes into QEMU's translation of code that every run needs: the
 * kernel's, the dynamic loader's and the C library's. So while the compiler is still at work, the
 * machine boots and runs boot/rehearsal.c. The real program ends it, and finds that code
 * translated. This changes how long a run takes, and nothing else. */
#pragma once

#include "tools/machine/qemu.h"
#include "tools/program/program.h"

typedef struct rehearsal Rehearsal;

/* Whether a rehearsal is likely to save that program's run any time. */
bool rehearsal_suits(const struct machine *machine, const struct program *program);

/* Starts a machine like `machine`, whose archive is not used. NULL if QEMU cannot start. */
Rehearsal *rehearsal_start(const struct machine *machine, GError **error);

/* Before the build: has the program sent while objdump is still at work on it. Only for a kernel
 * that explains nothing itself. */
void rehearsal_await(Rehearsal *rehearsal, struct program *program);

/* Sends the built program, if it was not awaited, and gives the machine over. NULL if the program
 * needs a machine of its own: it is large, or has another C library or none. */
struct qemu *rehearsal_hand_over(Rehearsal *rehearsal, struct program *program);

void rehearsal_free(Rehearsal *rehearsal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rehearsal, rehearsal_free)
