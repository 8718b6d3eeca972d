/* Finding the controllers, and taking one over from the firmware. */
#pragma once

#include "kernel/drivers/usb/xhci.h"

/* The first controller's PCI function from `function` on, or PCI_FUNCTIONS. */
unsigned controller_find(unsigned function);

/* Resets and starts it, within two seconds. With `spare_firmware`, one that the firmware is using
 * stays as it is. Returns NULL, or else why the controller is not running. */
const char *controller_start(struct xhci **started, unsigned function, bool spare_firmware);
