/* From a keyboard's reports to keys. */
#pragma once

#include "kernel/drivers/usb/xhci.h"

/* Calls `deliver` with each key of keys.h that has gone down since the last call, or is due to
 * repeat. That is KEY_NONE for one that means nothing here. */
void reports_read(struct device *keyboard, void (*deliver)(int key));
