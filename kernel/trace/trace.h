/* Recording a program's run.
 *
 * Start-up runs at full speed, to a breakpoint on main or the first constructor. From there the CPU
 * traps after every instruction of the program's own (stepping.c), and the recorder in lib/record/
 * notes what changed (observe.c). Libraries are not stepped (libraries.h). */
#pragma once

#include "lib/format/archive.h"
#include "lib/format/options.h"
#include "lib/record/recording.h"

/* Supplies standard input when the archive has none. `so_far` has the output up to now.
 * Returns the number of bytes; 0 ends the input. */
typedef size_t input_source(const struct output *so_far, char *buffer, size_t size);

/* Runs the program to its end, unless it brings its recording. Returns what was recorded, or NULL
 * with the reason in *error. `ask` may be NULL. Each call takes back all memory that was taken
 * since the one before. */
const struct parcel *trace_program(struct bytes archive, const struct program *program,
                                   const struct options *options, input_source *ask,
                                   const char **error);

/* Runs the archive's rehearsal (archive.h) until the host adds a program, and records nothing. */
void trace_rehearse(struct bytes archive, const struct options *options);

/* The latest parcel as a checked recording, for the kernel's own views. */
const struct recording *trace_replay(void);
