/* The 8042 controller, set to deliver scan code set 1. */
#include "kernel/drivers/keyboard.h"

#include "kernel/cpu/x86.h"
#include "kernel/drivers/keymap.h"
#include "lib/views/screen/keys.h"

enum { DATA = 0x60, STATUS = 0x64, COMMAND = 0x64 };
enum { HAS_BYTE = 0x01, BUSY = 0x02, FROM_MOUSE = 0x20 };
enum { WRITE_SETTINGS = 0x60 };
enum { RAISE_IRQ = 0x01, SELF_TEST_PASSED = 0x04, MOUSE_OFF = 0x20, TRANSLATE_TO_SET_1 = 0x40 };
enum { CODE_CONTROL = 0x1d, CODE_LEFT_SHIFT = 0x2a, CODE_RIGHT_SHIFT = 0x36 };
enum { CODE_RELEASED = 0x80, CODE_PREFIX = 0xe0 };
enum { PATIENCE = 10000 };

static bool present, prefixed;
static struct modifiers modifiers;

static void send(uint16_t port, uint8_t byte)
{
    for (unsigned tries = 0; tries < PATIENCE && port_read8(STATUS) & BUSY; tries++)
        continue;
    port_write8(port, byte);
}

bool keyboard_init(void)
{
    present = port_read8(STATUS) != PORT_ABSENT;
    if (present) {
        send(COMMAND, WRITE_SETTINGS);
        send(DATA, RAISE_IRQ | SELF_TEST_PASSED | MOUSE_OFF | TRANSLATE_TO_SET_1);
    }
    return present;
}

static int decode(uint8_t byte)
{
    bool pressed = !(byte & CODE_RELEASED), had_prefix = prefixed;
    uint8_t code = byte & ~CODE_RELEASED;
    prefixed = byte == CODE_PREFIX;
    /* A shift with a prefix is one that the keyboard makes up around an arrow key. */
    if ((code == CODE_LEFT_SHIFT || code == CODE_RIGHT_SHIFT) && !had_prefix)
        modifiers.shift = pressed;
    if (code == CODE_CONTROL)
        modifiers.control = pressed;
    if (code == CODE_CAPS && pressed)
        modifiers.caps = !modifiers.caps;
    return pressed ? keymap_key(code, modifiers) : KEY_NONE;
}

bool keyboard_read(int *key)
{
    uint8_t status = present ? port_read8(STATUS) : 0;
    if (!(status & HAS_BYTE))
        return false;
    uint8_t byte = port_read8(DATA);
    *key = status & FROM_MOUSE ? KEY_NONE : decode(byte);
    return true;
}
