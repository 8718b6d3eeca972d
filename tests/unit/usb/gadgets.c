/* Ports, and the devices in them. */
#include "tests/unit/usb/model.h"

#include <string.h>

static void forget(struct gadget *gadget)
{
    gadget->address = 0;
    gadget->configured = false;
    gadget->speaks_boot_protocol = gadget->refuses_hid_requests;
    for (struct port *port = gadget->ports; port <= gadget->ports + PORTS; port++) {
        *port = (struct port){.gadget = port->gadget};
        if (port->gadget)
            forget(port->gadget);
    }
}

void plug(struct port *port, struct gadget *gadget)
{
    if (port->gadget)
        forget(port->gadget);
    *port = (struct port){gadget, port->powered, .replugged = true, .plugged_at = now};
}

/* A device takes its time to start once it has power. */
void port_power(struct port *port)
{
    if (!port->powered)
        *port = (struct port){port->gadget, true, .replugged = true, .plugged_at = now + 100 * MS};
}

bool port_is_connected(struct port *port)
{
    return port->gadget && port->powered && now >= port->plugged_at;
}

void port_start_reset(struct port *port)
{
    RULE(port_is_connected(port) && now >= port->plugged_at + 100 * MS, "a plug rests first");
    RULE(port->gadget->speed != SUPER, "SuperSpeed is left alone");
    forget(port->gadget);
    port->gadget->resets++;
    port->enabled = port->was_reset = true;
    port->reset_ends_at = now + 50 * MS;
}

static uint32_t hub_port_status(struct port *port)
{
    bool connected = port_is_connected(port), resetting = now < port->reset_ends_at;
    unsigned speed = port->enabled && !resetting ? port->gadget->speed : 0;
    return connected | (speed != 0) << 1 | resetting << 4 | port->powered << 8 |
           (speed == LOW) << 9 | (speed == HIGH) << 10 | (connected && port->replugged) << 16 |
           (port->was_reset && !resetting) << 20;
}

static unsigned serve_hub(struct gadget *hub, unsigned request, unsigned value, unsigned index,
                          uint8_t *answer)
{
    RULE(hub->configured && index <= PORTS, "a configured hub is asked about its own ports");
    struct port *port = &hub->ports[index];
    switch (request << 16 | value) {
    case 0x06a02900:
        memcpy(answer, (uint8_t[]){9, 0x29, PORTS, 2 << 5, 0, 50, 0, 0, 0xff}, 9);
        break;
    case 0x00a30000:
        memcpy(answer, &(uint32_t){hub_port_status(port)}, 4);
        break;
    case 0x03230004:
        port_start_reset(port);
        break;
    case 0x03230008:
        port_power(port);
        break;
    case 0x01230001:
        port->enabled = false;
        break;
    case 0x01230010:
        port->replugged = false;
        break;
    case 0x01230014:
        port->was_reset = false;
        break;
    default:
        fail_msg("a hub gets request %04x with value %04x", request, value);
    }
    return DONE;
}

unsigned gadget_serve(struct gadget *gadget, uint64_t setup, uint8_t *answer)
{
    unsigned request = setup & 0xffff, value = setup >> 16 & 0xffff, index = setup >> 32 & 0xffff;
    if (request == 0x0680 && value == 0x0100) {
        memcpy(answer, (uint8_t[]){18, 1, 0, 2, 0, 0, 0, gadget->packet_size, 0x34, 0x12}, 10);
        memcpy(answer + 10, &gadget->product, 2);
        return DONE;
    }
    if (request == 0x0680 && value == 0x0200) {
        memcpy(answer, gadget->configuration, gadget->configuration[2]);
        return DONE;
    }
    RULE(gadget->is_hub || gadget->endpoint, "any other device is only asked what it is");
    if (request == 0x0900) {
        gadget->configured = value == gadget->configuration[5];
        return DONE;
    }
    if (gadget->is_hub)
        return serve_hub(gadget, request, value, index, answer);
    RULE(gadget->configured && index == gadget->interface, "the keyboard's interface is asked");
    gadget->speaks_boot_protocol |= request == 0x0b21 && value == 0;
    return gadget->refuses_hid_requests ? STALLED : DONE;
}
