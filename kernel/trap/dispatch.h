/* Who gets each trap. An exception in ring 0 reaches no handler. */
#pragma once

#include "kernel/cpu/x86.h"

typedef void trap_handler(struct trap_frame *frame);

/* Called for each debug trap from ring 3, by the shortest path there is. */
extern trap_handler *trap_step_handler;

/* Called for every other exception and system call from ring 3, and after an IRQ that interrupted
 * ring 3 has been served. */
extern trap_handler *trap_user_handler;

/* Every trap but a step or an NMI comes here from its stub. */
void trap_dispatch(struct trap_frame *frame);
