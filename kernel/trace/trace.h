/* Running a program under the trap flag.
 *
 * Start-up runs at full speed, to a breakpoint on main. From there the CPU traps after every
 * instruction, and each trap goes to the recorder in lib/record/. */
#pragma once

#include "lib/format/archive.h"
#include "lib/format/options.h"
#include "lib/record/recording.h"

/* Supplies standard input when the archive has none. `so_far` has the output up to now.
 * Returns the number of bytes; 0 ends the input. */
typedef size_t input_source(const struct output *so_far, char *buffer, size_t size);

/* Runs the program to its end. Returns its recording, or NULL with the reason in *error. `ask` may
 * be NULL. The recording, and all memory taken after it, lasts until trace_forget, which must be
 * called either way. */
const struct recording *trace_program(struct bytes archive, const struct program *program,
                                      const struct options *options, input_source *ask,
                                      const char **error);
void trace_forget(void);
