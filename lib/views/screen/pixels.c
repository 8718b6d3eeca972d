#include "lib/views/screen/pixels.h"

enum { LEAST_COLUMNS = 80, LEAST_ROWS = 25, LARGEST_SCALE = 16 };

enum { MAGIC = 0x0436, MODE_AT = 2, HEIGHT_AT = 3, HEADER_SIZE = 4, MODE_512_GLYPHS = 0x01 };
enum { SEQUENCE_MARK = 0xfffe, END_MARK = 0xffff };

/* The file is a header, the glyphs, and a table that lists for each glyph what it shows: single
 * characters, then perhaps sequences of them, then an end mark. */
const uint8_t *font_find(struct bytes font, uint16_t character)
{
    if (font.size < HEADER_SIZE || *(const loose_u16 *)font.data != MAGIC ||
        font.data[HEIGHT_AT] != GLYPH_HEIGHT)
        return NULL;
    size_t count = font.data[MODE_AT] & MODE_512_GLYPHS ? 512 : 256;
    size_t table = HEADER_SIZE + count * GLYPH_HEIGHT, glyph = HEADER_SIZE;
    bool in_sequence = false;
    for (size_t at = table; at + 2 <= font.size && glyph < table; at += 2) {
        uint16_t entry = *(const loose_u16 *)(font.data + at);
        if (entry == END_MARK)
            glyph += GLYPH_HEIGHT;
        if (entry >= SEQUENCE_MARK)
            in_sequence = entry == SEQUENCE_MARK;
        else if (entry == character && !in_sequence)
            return font.data + glyph;
    }
    return NULL;
}

/* VGA's own colours, so that both kinds of screen look alike. */
static const uint32_t PALETTE[2 * BRIGHT] = {
    0x000000, 0xaa0000, 0x00aa00, 0xaa5500, 0x0000aa, 0xaa00aa, 0x00aaaa, 0xaaaaaa,
    0x555555, 0xff5555, 0x55ff55, 0xffff55, 0x5555ff, 0xff55ff, 0x55ffff, 0xffffff,
};

static size_t pixel_size(const struct pixel_format *format)
{
    return (format->bits + 7u) / 8;
}

static bool fits(struct channel channel, const struct pixel_format *format)
{
    return channel.bits && channel.bits <= 16 && channel.shift + channel.bits <= format->bits;
}

bool canvas_plan(struct canvas *canvas, const struct pixel_format *format)
{
    unsigned scale = MIN(format->width / (LEAST_COLUMNS * GLYPH_WIDTH),
                         format->height / (LEAST_ROWS * GLYPH_HEIGHT));
    scale = MIN(scale, LARGEST_SCALE);
    if (!scale || format->bits < 15 || format->bits > 32 ||
        format->pitch / pixel_size(format) < format->width || !fits(format->red, format) ||
        !fits(format->green, format) || !fits(format->blue, format))
        return false;
    *canvas = (struct canvas){
        .format = *format,
        .scale = scale,
        .columns = format->width / (scale * GLYPH_WIDTH),
        .rows = format->height / (scale * GLYPH_HEIGHT),
    };
    return true;
}

void canvas_clear(const struct canvas *canvas)
{
    const struct pixel_format *format = &canvas->format;
    for (size_t y = 0; y < format->height; y++)
        memset(canvas->pixels + y * format->pitch, 0, format->width * pixel_size(format));
}

/* The level is stretched to 16 bits first, so that a channel of more than 8 gets full white. */
static uint32_t place(uint8_t level, struct channel channel)
{
    return level * 0x101u >> (16 - channel.bits) << channel.shift;
}

static uint32_t pixel_of(const struct pixel_format *format, unsigned colour)
{
    uint32_t rgb = PALETTE[colour % COUNT_OF(PALETTE)];
    return place((uint8_t)(rgb >> 16), format->red) | place((uint8_t)(rgb >> 8), format->green) |
           place((uint8_t)rgb, format->blue);
}

static uint8_t *corner_of(const struct canvas *canvas, unsigned column, unsigned row)
{
    const struct pixel_format *format = &canvas->format;
    unsigned width = canvas->scale * GLYPH_WIDTH, height = canvas->scale * GLYPH_HEIGHT;
    size_t x = format->width % width / 2 + column * width;
    size_t y = format->height % height / 2 + row * height;
    return canvas->pixels + y * format->pitch + x * pixel_size(format);
}

/* Each line is put together in RAM, where one pixel's store may run over into the next pixel. */
void canvas_draw(const struct canvas *canvas, unsigned column, unsigned row, struct cell cell,
                 const uint8_t *glyph)
{
    const struct pixel_format *format = &canvas->format;
    uint32_t ink = pixel_of(format, cell.foreground), paper = pixel_of(format, cell.background);
    size_t size = pixel_size(format);
    uint8_t *target = corner_of(canvas, column, row);
    uint8_t line[sizeof(uint32_t) * LARGEST_SCALE * GLYPH_WIDTH];

    for (unsigned y = 0; y < GLYPH_HEIGHT; y++) {
        size_t length = 0;
        for (unsigned dot = 1u << (GLYPH_WIDTH - 1); dot; dot >>= 1)
            for (unsigned i = 0; i < canvas->scale; i++, length += size)
                *(loose_u32 *)(line + length) = glyph[y] & dot ? ink : paper;
        for (unsigned i = 0; i < canvas->scale; i++, target += format->pitch)
            memcpy(target, line, length);
    }
}
