/* What the recorder sees of the running process: its pages, its floating-point registers, its
 * trap frames, and the names of its mappings. */
#pragma once

#include "lib/format/trap.h"
#include "lib/record/writing/recorder.h"

extern struct recorder recorder;

/* Sets the recorder up for the process that is loaded. False if `block` is too small. */
bool observe_begin(const struct map *map, uint32_t step_limit, uint8_t *block, size_t size);

/* Hands a page to the recorder, unless it is a library's code, which views seldom show. */
void observe_page(uintptr_t address, const uint8_t *bytes);

/* Hands it the instruction at `pc` in any case. */
void observe_code(uintptr_t pc);

/* Whether the program has written over one of its own instructions. */
bool observe_is_changed(const struct map_instruction *instruction);

/* Whether the program may run code there that is neither a library's nor its own file's. */
bool observe_is_made_code(uintptr_t address);

/* See gave_input in run.h. A library's constructor may read before the first step. */
void observe_input(const char *path, uint64_t offset, uintptr_t address, size_t size);

void observe_trap(const struct trap_frame *frame, const char *name);

/* Sends the host what is new on the tape: see parcel.h. */
void observe_send_piece(void);

/* Fills in all of a parcel that the process and the recorder know. It outlasts the process. */
void observe_end(struct parcel *parcel);
