/* How much of the time that passed was a process's own. On a busy host the rest is spent waiting
 * for a CPU, which is not the fault of the program that QEMU runs. */
#pragma once

#include <sys/types.h>

/* In seconds, from any start. */
struct usage {
    double wall, processor;
};

struct usage usage_now(pid_t process);

/* The seconds since `start` that count: all of them if it sleeps, else those that it ran for. */
double usage_since(pid_t process, struct usage start);
