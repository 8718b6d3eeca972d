/* The 8042 controller, set to deliver scan code set 1, read as a US keyboard. */
#include "kernel/drivers/keyboard.h"

#include "kernel/cpu/x86.h"
#include "lib/views/screen/keys.h"

enum { DATA = 0x60, STATUS = 0x64, COMMAND = 0x64 };
enum { HAS_BYTE = 0x01, BUSY = 0x02, FROM_MOUSE = 0x20 };
enum { WRITE_SETTINGS = 0x60 };
enum { RAISE_IRQ = 0x01, SELF_TEST_PASSED = 0x04, MOUSE_OFF = 0x20, TRANSLATE_TO_SET_1 = 0x40 };
enum { CODE_CONTROL = 0x1d, CODE_LEFT_SHIFT = 0x2a, CODE_RIGHT_SHIFT = 0x36, CODE_CAPS = 0x3a };
enum { CODE_RELEASED = 0x80, CODE_PREFIX = 0xe0 };
enum { PATIENCE = 10000, CONTROL_MASK = 0x1f };

/* Indexed by scan code. */
static const char PLAIN[] =
    "\0\0331234567890-=\177\tqwertyuiop[]\n\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
static const char SHIFTED[] =
    "\0\033!@#$%^&*()_+\177\tQWERTYUIOP{}\n\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";

/* The keypad sends the same codes as the keys beside it, only without the prefix. */
static const uint16_t MOVES[CODE_RELEASED] = {
    [0x47] = KEY_HOME, [0x48] = KEY_UP,        [0x49] = KEY_PAGE_UP, [0x4a] = '-',
    [0x4b] = KEY_LEFT, [0x4d] = KEY_RIGHT,     [0x4e] = '+',         [0x4f] = KEY_END,
    [0x50] = KEY_DOWN, [0x51] = KEY_PAGE_DOWN,
};

static bool present, prefixed, shift, control, caps;

static void send(uint16_t port, uint8_t byte)
{
    for (unsigned tries = 0; tries < PATIENCE && port_read8(STATUS) & BUSY; tries++)
        continue;
    port_write8(port, byte);
}

void keyboard_init(void)
{
    present = port_read8(STATUS) != PORT_ABSENT;
    if (present) {
        send(COMMAND, WRITE_SETTINGS);
        send(DATA, RAISE_IRQ | SELF_TEST_PASSED | MOUSE_OFF | TRANSLATE_TO_SET_1);
    }
}

static int key_of(uint8_t code)
{
    if (code >= sizeof PLAIN)
        return MOVES[code];
    bool letter = PLAIN[code] >= 'a' && PLAIN[code] <= 'z';
    if (letter && control)
        return PLAIN[code] & CONTROL_MASK;
    return shift != (letter && caps) ? SHIFTED[code] : PLAIN[code];
}

static int decode(uint8_t byte)
{
    bool pressed = !(byte & CODE_RELEASED), had_prefix = prefixed;
    uint8_t code = byte & ~CODE_RELEASED;
    prefixed = byte == CODE_PREFIX;
    /* A shift with a prefix is one that the keyboard makes up around an arrow key. */
    if ((code == CODE_LEFT_SHIFT || code == CODE_RIGHT_SHIFT) && !had_prefix)
        shift = pressed;
    if (code == CODE_CONTROL)
        control = pressed;
    if (code == CODE_CAPS && pressed)
        caps = !caps;
    return pressed ? key_of(code) : KEY_NONE;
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
