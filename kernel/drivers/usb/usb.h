/* USB keyboards, on xHCI controllers. Only input.c uses this. */
#pragma once

#include "lib/base/text.h"

/* Starts every controller, and finds the keyboards that are plugged in. With `spare_firmware`, a
 * controller that the firmware is using stays the firmware's. Call it before memory_keep. */
void usb_init(bool spare_firmware);

/* Calls `deliver` with each new key of keys.h. It never waits. */
void usb_read(void (*deliver)(int key));

/* Notices what is plugged in or pulled out. Call it often while idle: a new device takes time. */
void usb_watch(void);

/* A line for each controller, and one for each of its keyboards. */
void usb_describe(struct text *text);
