/* Keeps a controller's devices in line with what is plugged in. */
#pragma once

#include "kernel/drivers/usb/xhci.h"

/* A plug must have rested for 100 ms before it is used, so looks are at least this far apart. */
enum { LOOK_MILLISECONDS = 150 };

/* Looks at every port once. True if another look may find more. */
bool tree_look(struct xhci *xhci);
