#include "kernel/drivers/framebuffer.h"

#include "kernel/cpu/paging.h"
#include "lib/views/screen/font.h"

extern const struct bytes fonts[2];

static struct canvas canvas;

bool framebuffer_init(const struct boot_info *boot, unsigned *columns, unsigned *rows)
{
    uint64_t size = boot->framebuffer.end - boot->framebuffer.start;
    if (size != (size_t)size || !canvas_plan(&canvas, &boot->pixels))
        return false;
    canvas.pixels = paging_map_video(boot->framebuffer.start, (size_t)size);
    if (!canvas.pixels)
        return false;
    canvas_clear(&canvas);
    *columns = canvas.columns;
    *rows = canvas.rows;
    return true;
}

/* The fonts have code page 437's two pointers under the names of the plain triangles. */
static const uint8_t *find_glyph(uint16_t character)
{
    uint16_t name = character == u'►' ? u'▶' : character == u'◄' ? u'◀' : MAX(character, ' ');
    for (size_t i = 0; i < COUNT_OF(fonts); i++) {
        const uint8_t *glyph = font_find(fonts[i], name);
        if (glyph)
            return glyph;
    }
    return font_find(fonts[0], '?');
}

void framebuffer_draw(unsigned column, unsigned row, struct cell cell)
{
    static struct recent {
        uint16_t character;
        const uint8_t *glyph;
    } cache[512];

    struct recent *recent = &cache[cell.character % COUNT_OF(cache)];
    if (!recent->glyph || recent->character != cell.character)
        *recent = (struct recent){cell.character, find_glyph(cell.character)};
    canvas_draw(&canvas, column, row, cell, recent->glyph);
}
