/* The screen in a graphics mode, which is all that UEFI offers. Only screen.c uses it. */
#pragma once

#include "kernel/base/multiboot.h"

/* Clears the screen and gives its size in cells. False if it cannot be reached or drawn on. */
bool framebuffer_init(const struct boot_info *boot, unsigned *columns, unsigned *rows);

void framebuffer_draw(unsigned column, unsigned row, struct cell cell);
