/* The line between the kernel and the framewalk command, which the `host` option opens.
 *
 * The kernel sends lines of text to QEMU's debug console, port 0xe9:
 *
 *   running       a program runs: its time-out counts from here
 *   stopped       it is over, or waits for the keyboard: the time-out is off
 *   checking      the kernel replays or checks that run: the time-out goes on from where it was
 *   steps N       progress: about N steps are recorded
 *   read N        with the `piped` option: the program needs its input from byte N on
 *   no-input      it reads, and has no input
 *   measured ...  NAME=NUMBER pairs, with the `measure` option
 *   error TEXT    why framewalk cannot go on, for standard error
 *   exit N        the command's exit status; the last line
 *
 * To stop a running program, the host sends HOST_STOP_BYTE to the serial port.
 *
 * Bulk data goes through virtio serial ports, which wait for a slow reader: number 1 carries the
 * log, with the `virtio` option, and number 2 a parcel (parcel.h) for each program, with
 * `explain=host`, `svg` or `html`, and its pieces, with `pieces`. The answer to `read` comes back
 * through number 2: a 32-bit count, then that many bytes. The count is 0 at the end of the input,
 * and -1 if the time is up.
 *
 * With the `rehearse` option, the boot archive is no module. It lies in the memory of an ivshmem
 * device, which the host shares. The host adds the programs while the rehearsal runs, and then
 * sends one byte through number 2. */
#pragma once

#define HOST_STOP_BYTE   0x03
#define HOST_INPUT_PIECE 65536 /* the largest count */

#define HOST_SHARED_SLOT 4         /* of that device, on the PCI bus */
#define HOST_SHARED_SIZE (8 << 20) /* a power of two */

#define HOST_STATUS_FAILED 125

/* The replay and the checks share the time-out with the run. Each still gets this many seconds, so
 * that a run which has used it all up is checked too. */
#define GRACE_SECONDS(timeout) ((timeout) > 3 ? (timeout) / 10 : 0.3)

/* The time-out, and how much of it a program's run took, in seconds. */
struct run_time {
    double allowed, used;
};
