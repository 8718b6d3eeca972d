/* One Linux program at a time, in ring 3. */
#pragma once

#include "kernel/cpu/trap.h"
#include "lib/format/archive.h"

/* What the program does, told to whoever runs it. Every hook is set. */
struct process_hooks {
    /* It reached the breakpoint, which is now gone; frame->pc is back at that instruction. */
    trap_handler *breakpoint;
    /* A system call made with the trap flag set is done. No debug trap follows one. */
    trap_handler *stepped;
    /* A page is about to be used for the first time, and holds `bytes`. */
    void (*page_mapped)(uintptr_t address, const uint8_t *bytes);
    void (*page_unmapped)(uintptr_t address);
    /* It wrote to descriptor 1 or 2. */
    void (*output)(int descriptor, const char *bytes, size_t size);
    /* It reads standard input, and the archive has none. Returns the count; 0 ends the input. */
    size_t (*input)(char *buffer, size_t size);
    /* It was refused a system call with ENOSYS, other than those that the C library tries by itself
     * and does without. `name` is NULL for an unknown number. */
    void (*unsupported)(uintptr_t number, const char *name);
    /* It is over. `frame` holds its last registers; its memory can still be read. */
    void (*ended)(const struct trap_frame *frame);
};

/* Builds a fresh address space, in which every page of the program's own file is present and the
 * rest comes on first use. Returns NULL, or why it cannot be loaded. Call process_unload either
 * way, before memory_release. */
const char *process_load(struct bytes archive, const struct program *program,
                         const struct process_hooks *hooks);
void process_unload(void);

/* Sets the one breakpoint. False if there is no code at `address`. */
bool process_break_at(uintptr_t address);

/* Runs it to its end. Debug traps go straight to trap_step_handler. */
struct outcome process_run(void);

/* Ends the run from inside a hook or the step handler. */
_Noreturn void process_stop(const struct trap_frame *frame, enum ending ending);

/* Whether the program's file asks for an executable stack. */
bool process_wants_executable_stack(void);

/* Copies from the program's memory. False if part of it cannot be read. */
bool process_read(void *to, uintptr_t address, size_t size);

/* Whether the program may run code at `address`. */
bool process_is_code(uintptr_t address);

typedef void page_visitor(uintptr_t address, const uint8_t *bytes);

/* Visits every page that is present, and marks it clean. */
void process_visit_pages(page_visitor *visit);

/* Visits every page that the program or a system call wrote since it was marked clean, and marks
 * it clean. This runs after every library call. */
void process_visit_dirty_pages(page_visitor *visit);

/* What `address` is or was part of: "libc.so.6", "the heap" (brk or anonymous mmap), "the stack",
 * "the program"; NULL for nothing. The string lasts until process_unload. */
const char *process_region_name(uintptr_t address);
