/* The system calls about the process and its machine. */
#pragma once

#include "kernel/process/call.h"

void system_reset(void);

call_handler sys_exit, sys_set_thread_area, sys_arch_prctl, sys_getpid, sys_getppid, sys_getuid;
call_handler sys_prlimit64, sys_getrlimit, sys_sysinfo, sys_uname, sys_umask, sys_sched_yield;
call_handler sys_sched_getaffinity, sys_futex;
