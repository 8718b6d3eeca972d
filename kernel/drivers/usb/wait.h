/* Waiting for hardware, never without a bound. */
#pragma once

#include "kernel/drivers/clock.h"

#include <stdbool.h>

static inline uint64_t time_in(unsigned milliseconds)
{
    return clock_nanoseconds() + milliseconds * 1000000ull;
}

/* Whether `condition` came true. It gets one more look after the deadline, so that a pause of the
 * CPU itself fails nothing. */
#define WAIT_UNTIL(condition, deadline)                                                            \
    ({                                                                                             \
        uint64_t deadline_ = (deadline);                                                           \
        bool late_, holds_;                                                                        \
        do {                                                                                       \
            late_ = clock_nanoseconds() >= deadline_;                                              \
            holds_ = (condition);                                                                  \
        } while (!holds_ && !late_);                                                               \
        holds_;                                                                                    \
    })

static inline void pause_for(unsigned milliseconds)
{
    WAIT_UNTIL(false, time_in(milliseconds));
}
