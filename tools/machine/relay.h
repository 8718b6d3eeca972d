/* Standing between a running QEMU and the user: output, keys, progress and the time-out. */
#pragma once

#include "tools/machine/qemu.h"
#include "tools/machine/terminal.h"
#include "tools/request/request.h"

/* Returns the command's exit status once the kernel is done, or -1 and an error. `terminal` is NULL
 * unless the stepper draws on it. What the kernel sends of its recordings is added to `recordings`.
 */
int relay_until_exit(struct qemu *qemu, const struct request *request,
                     const struct terminal *terminal, GByteArray *recordings, GError **error);

/* Afterwards: tells each of the programs that it ran how much of the time-out that took. */
void relay_note_times(const struct qemu *qemu, const struct request *request,
                      struct program *const *programs, unsigned count);
