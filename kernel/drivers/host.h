/* The kernel's end of the line to the framewalk command: see lib/format/protocol.h. */
#pragma once

#include "kernel/base/multiboot.h"
#include "lib/format/protocol.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct options;
void host_init(const struct options *options);

/* Sends one line; the line end is added. Does nothing without a host. */
void host_tell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sends bytes to virtio port 2. */
void host_send_recording(const char *bytes, size_t size);

/* With the `piped` option. `piece` has room for HOST_INPUT_PIECE bytes. Returns their count. */
extern bool host_has_pipe;
int32_t host_read_input(uint32_t offset, uint8_t *piece);

/* With the `rehearse` option: the physical memory that holds the boot archive. */
struct range host_shared_memory(void);

/* Ends the boot: flushes the log, tells the host, and leaves QEMU if the `exit` option allows it.
 * Otherwise the log stays on the screen, to be paged. */
_Noreturn void host_exit(int status);

/* Ends the boot with HOST_STATUS_FAILED. The reason goes to the host, or without one to the log. */
_Noreturn void host_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
