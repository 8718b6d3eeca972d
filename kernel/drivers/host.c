#include "kernel/drivers/host.h"

#include "kernel/cpu/x86.h"
#include "kernel/drivers/console.h"
#include "kernel/drivers/pci.h"
#include "kernel/drivers/screen.h"
#include "kernel/drivers/virtio.h"

/* On a real PC these ports may be anybody's, so they are used only when an option says so. */
enum { DEBUG_CONSOLE = 0xe9, QEMU_EXIT = 0xf4, BOCHS_EXIT = 0x8900 };

#define IVSHMEM       0x11101af4u /* the device and its vendor */
#define SHARED_MEMORY 0xe0000000u /* above all the RAM that QEMU puts below 4 GiB */

static bool listening, may_exit;
bool host_has_pipe;

void host_init(const struct options *options)
{
    listening = options->host;
    may_exit = options->exit;
    host_has_pipe = options->piped && options->host && options->virtio;
}

static void send(uint16_t port, const char *string)
{
    while (*string)
        port_write8(port, (uint8_t)*string++);
}

void host_tell(const char *format, ...)
{
    if (!listening)
        return;
    TEXT(line, 1024);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(line, format, arguments);
    va_end(arguments);
    send(DEBUG_CONSOLE, line->string);
    send(DEBUG_CONSOLE, "\n");
}

void host_send_recording(const char *bytes, size_t size)
{
    virtio_write(VIRTIO_RECORDING, bytes, size);
}

int32_t host_read_input(uint32_t offset, uint8_t *piece)
{
    static int32_t count;
    host_tell("read %u", offset);
    virtio_read(&count, sizeof count);
    virtio_read(piece, (size_t)MAX(count, 0));
    return count;
}

struct range host_shared_memory(void)
{
    unsigned function = HOST_SHARED_SLOT << PCI_SLOT_SHIFT;
    if (pci_read(function, PCI_IDENTITY) != IVSHMEM)
        host_fail("the option rehearse needs an ivshmem-plain device, and there is none");
    pci_write(function, PCI_THIRD_BASE, SHARED_MEMORY);
    pci_write(function, PCI_COMMAND, PCI_USE_MEMORY);
    return (struct range){SHARED_MEMORY, SHARED_MEMORY + HOST_SHARED_SIZE};
}

void host_exit(int status)
{
    console_flush();
    host_tell("exit %d", status);
    if (may_exit) {
        port_write8(QEMU_EXIT, (uint8_t)status);
        send(BOCHS_EXIT, "Shutdown");
    }
    scrollback_browse();
}

void host_fail(const char *format, ...)
{
    TEXT(raw, 600);
    TEXT(reason, 600);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(raw, format, arguments);
    va_end(arguments);
    text_add_safe(reason, raw->string, raw->length);
    if (listening)
        host_tell("error %s", reason->string);
    else
        print("framewalk: %s\n", reason->string);
    host_exit(HOST_STATUS_FAILED);
}
