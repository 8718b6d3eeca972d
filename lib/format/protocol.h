/* The line between the kernel and the framewalk command, which the `host` option opens.
 *
 * The kernel sends lines of text to QEMU's debug console, port 0xe9:
 *
 *   running       a program runs: its time-out counts from here
 *   stopped       it is over, or waits for the keyboard: the time-out is off
 *   steps N       progress: about N steps are recorded
 *   measured ...  NAME=NUMBER pairs, with the `measure` option
 *   error TEXT    why framewalk cannot go on, for standard error
 *   exit N        the command's exit status; the last line
 *
 * To stop a running program, the host sends HOST_STOP_BYTE to the serial port.
 *
 * Bulk data goes through virtio serial ports, which wait for a slow reader: number 1 carries the
 * log, with the `virtio` option, and number 2 a parcel (parcel.h) for each program, with
 * `explain=host`, `svg` or `html`. */
#pragma once

#define HOST_STOP_BYTE 0x03

#define HOST_STATUS_FAILED 125
