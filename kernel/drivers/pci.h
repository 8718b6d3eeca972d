/* PCI: each function of a device has 256 bytes that describe it, and registers somewhere else. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A function's number is 8 bits of bus, 5 of slot, and 3 that count within the device. */
enum { PCI_BUS_SHIFT = 8, PCI_SLOT_SHIFT = 3, PCI_FUNCTIONS = 0x10000 };

enum {
    PCI_IDENTITY = 0x00, /* the device above its vendor */
    PCI_COMMAND = 0x04,
    PCI_CLASS = 0x08, /* above a byte of revision */
    PCI_HEADER = 0x0c,
    PCI_BASE = 0x10,
    PCI_BASE_HIGH = 0x14,
    PCI_THIRD_BASE = 0x18,
    PCI_BRIDGE_BUSES = 0x18, /* where a bridge has no third base */
    PCI_CAPABILITIES = 0x34,
    PCI_INTERRUPT = 0x3c,
};
enum { PCI_USE_PORTS = 0x01, PCI_USE_MEMORY = 0x02, PCI_MASTER = 0x04 }; /* of PCI_COMMAND */

#define PCI_ABSENT 0xffffffffu /* what a read gives where nothing answers */

/* `offset` is a multiple of 4. */
uint32_t pci_read(unsigned function, unsigned offset);
void pci_write(unsigned function, unsigned offset, uint32_t value);

/* A function's registers in memory. pci_map returns 0 for those that the CPU cannot reach. */
uintptr_t pci_map(uint64_t physical, size_t size);
uint32_t pci_load(uintptr_t address);
void pci_store(uintptr_t address, uint32_t value);
