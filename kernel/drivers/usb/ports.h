/* A hub's ports, counted from 1. The controller's own are those of its root hub, in slot 0. */
#pragma once

#include "kernel/drivers/usb/xhci.h"

struct port_state {
    bool connected, enabled, resetting;
    bool replugged;   /* since the last port_read */
    enum speed speed; /* below SPEED_SUPER, it is known only after a reset */
};

/* All false if the hub does not answer. */
struct port_state port_read(struct device *hub, unsigned port);

void ports_power(struct device *hub);

/* Makes the device listen at address 0. Returns its speed, or SPEED_UNKNOWN on failure. */
enum speed port_reset(struct device *hub, unsigned port);

void port_disable(struct device *hub, unsigned port);
