/* What the boot loader tells the kernel, copied out so that its memory is free for use. */
#pragma once

#include "lib/views/screen/pixels.h"

enum video { VIDEO_UNKNOWN, VIDEO_NONE, VIDEO_TEXT, VIDEO_PIXELS };

#define BOOT_MEMORY_ENTRIES 256

/* Physical addresses, from `start` up to but not including `end`. */
struct range {
    uint64_t start, end;
};

struct boot_info {
    char command_line[1024];
    bool command_line_cut;
    struct range module; /* the first; empty when there is none */

    /* Entries may overlap and come in any order. */
    struct {
        struct range range;
        bool usable;
    } memory[BOOT_MEMORY_ENTRIES];
    unsigned memory_count;

    enum video video;
    struct range framebuffer; /* with VIDEO_PIXELS */
    struct pixel_format pixels;
};

/* `address` is what the loader left in %ebx. */
void multiboot_read(struct boot_info *boot, uint32_t address);
