/* Video memory is slow to write and far slower to read, so a copy in RAM says what it holds. */
#include "kernel/drivers/screen.h"

#include "kernel/base/memory.h"
#include "kernel/base/multiboot.h"
#include "kernel/drivers/framebuffer.h"
#include "kernel/drivers/vga.h"

static unsigned columns, rows;
static struct cell *shown;
static void (*draw)(unsigned column, unsigned row, struct cell cell);

/* The copy starts as zeros, which is no cell that anybody draws. */
static void use_grid(unsigned width, unsigned height)
{
    shown = memory_take((size_t)width * height * sizeof *shown);
    if (shown) {
        columns = width;
        rows = height;
    }
}

void screen_init(const struct boot_info *boot)
{
    unsigned width, height;
    if (boot->video == VIDEO_PIXELS && framebuffer_init(boot, &width, &height)) {
        draw = framebuffer_draw;
        use_grid(width, height);
    } else if ((boot->video == VIDEO_TEXT || boot->video == VIDEO_UNKNOWN) && vga_init()) {
        draw = vga_draw;
        use_grid(VGA_COLUMNS, VGA_ROWS);
    }
}

unsigned screen_columns(void)
{
    return columns;
}

unsigned screen_rows(void)
{
    return rows;
}

void screen_put(unsigned column, unsigned row, struct cell cell)
{
    if (column >= columns || row >= rows)
        return;
    struct cell *old = &shown[row * columns + column];
    if (old->character != cell.character || old->foreground != cell.foreground ||
        old->background != cell.background) {
        *old = cell;
        draw(column, row, cell);
    }
}
