/* Time. The counter is calibrated at the first call that needs its rate, so a boot that never asks
 * does not pay for it. */
#pragma once

#include <stdint.h>

#define TICK_HZ 100u

/* Since boot. */
uint64_t clock_nanoseconds(void);

/* Since 1970, taking the PC's clock as UTC. */
uint64_t clock_wall_nanoseconds(void);

/* Serves interrupts and waits for the next, about 10 ms at most. */
void clock_idle(void);

/* From now on the timer interrupts programs too, if the PC has one. */
void clock_keep_ticking(void);
