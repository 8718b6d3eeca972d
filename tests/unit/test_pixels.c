/* Fonts, code page 437 and drawing on a framebuffer. */
#include "lib/views/screen/cell.h"
#include "lib/views/screen/pixels.h"

#include <iconv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { UNTOUCHED = 0x5a };

static struct pixel_format true_colour(uint32_t width, uint32_t height)
{
    return (struct pixel_format){width, height, width * 4, 32, {16, 8}, {8, 8}, {0, 8}};
}

static void the_scale_follows_the_screen(void **state)
{
    (void)state;
    static const unsigned cases[][5] = {
        {640, 480, 1, 80, 30},    {1024, 768, 1, 128, 48}, {1280, 800, 2, 80, 25},
        {1920, 1080, 2, 120, 33}, {3840, 2160, 5, 96, 27}, {1200, 1920, 1, 150, 120},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct canvas canvas;
        struct pixel_format format = true_colour(cases[i][0], cases[i][1]);
        assert_true(canvas_plan(&canvas, &format));
        assert_int_equal(canvas.scale, cases[i][2]);
        assert_int_equal(canvas.columns, cases[i][3]);
        assert_int_equal(canvas.rows, cases[i][4]);
    }
}

static void useless_formats_are_refused(void **state)
{
    (void)state;
    static const struct pixel_format formats[] = {
        {639, 480, 2556, 32, {16, 8}, {8, 8}, {0, 8}},
        {640, 480, 2559, 32, {16, 8}, {8, 8}, {0, 8}},
        {640, 480, 640, 8, {5, 3}, {2, 3}, {0, 2}},
        {640, 480, 1280, 16, {16, 8}, {8, 8}, {0, 8}},
        {640, 480, 2560, 32, {0, 0}, {0, 0}, {0, 0}},
        {640, 480, 2560, 0, {16, 8}, {8, 8}, {0, 8}},
    };
    struct canvas canvas;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_false(canvas_plan(&canvas, &formats[i]));
}

/* Draws the last cell, and checks every byte of the framebuffer. */
static void check_drawing(struct pixel_format format, uint32_t ink, uint32_t paper)
{
    static const uint8_t glyph[GLYPH_HEIGHT] = {0x80, [GLYPH_HEIGHT - 1] = 0x03};
    struct canvas canvas;
    assert_true(canvas_plan(&canvas, &format));
    size_t total = (size_t)format.pitch * format.height, size = (format.bits + 7u) / 8;
    uint8_t *expected = memset(test_malloc(total), UNTOUCHED, total);
    canvas.pixels = memset(test_malloc(total), UNTOUCHED, total);
    canvas_draw(&canvas, canvas.columns - 1, canvas.rows - 1,
                (struct cell){'x', YELLOW + BRIGHT, BLUE}, glyph);

    size_t width = GLYPH_WIDTH * canvas.scale, height = GLYPH_HEIGHT * canvas.scale;
    size_t left = (format.width + canvas.columns * width) / 2 - width;
    size_t top = (format.height + canvas.rows * height) / 2 - height;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            memcpy(expected + (top + y) * format.pitch + (left + x) * size,
                   glyph[y / canvas.scale] << x / canvas.scale & 0x80 ? &ink : &paper, size);
    assert_memory_equal(canvas.pixels, expected, total);
    test_free(canvas.pixels);
    test_free(expected);
}

static void every_depth_and_channel_order_is_drawn(void **state)
{
    (void)state;
    check_drawing(true_colour(1366, 810), 0xffff55, 0x0000aa);
    check_drawing((struct pixel_format){640, 400, 4096, 32, {0, 8}, {8, 8}, {16, 8}}, 0x55ffff,
                  0xaa0000);
    check_drawing((struct pixel_format){640, 400, 1920, 24, {16, 8}, {8, 8}, {0, 8}}, 0xffff55,
                  0x0000aa);
    check_drawing((struct pixel_format){800, 600, 1664, 16, {11, 5}, {5, 6}, {0, 5}}, 0xffea, 0x15);
    check_drawing((struct pixel_format){800, 600, 1600, 15, {10, 5}, {5, 5}, {0, 5}}, 0x7fea, 0x15);
    check_drawing((struct pixel_format){640, 480, 2560, 32, {20, 10}, {10, 10}, {0, 10}},
                  0x3ffffd55, 0x2aa);
}

static void a_font_is_searched_by_its_table(void **state)
{
    (void)state;
    static const struct {
        uint8_t header[4], glyphs[256][GLYPH_HEIGHT];
        uint16_t table[10];
    } file = {
        .header = {0x36, 0x04, 0x02, GLYPH_HEIGHT},
        .table = {'A', u'Α', 0xffff, u'é', 0xfffe, 'e', 0x301, 0xffff, 'e', 0xffff},
    };
    struct bytes font = {file.header, sizeof file};
    assert_ptr_equal(font_find(font, u'Α'), file.glyphs[0]);
    assert_ptr_equal(font_find(font, u'é'), file.glyphs[1]);
    assert_ptr_equal(font_find(font, 'e'), file.glyphs[2]);
    assert_null(font_find(font, 'z'));
    assert_null(font_find(font, 0xffff));
    assert_null(font_find((struct bytes){file.header, 100}, 'A'));
}

static void code_page_437_agrees_with_the_c_library(void **state)
{
    (void)state;
    iconv_t converter = iconv_open("UTF-16LE", "CP437");
    for (unsigned code = ' '; code <= UINT8_MAX; code++) {
        uint16_t character = 0;
        char byte = (char)code, *from = &byte, *to = (char *)&character;
        assert_int_equal(iconv(converter, &from, &(size_t){1}, &to, &(size_t){2}), 0);
        assert_int_equal(cp437_from_unicode(character), code);
    }
    iconv_close(converter);
    assert_int_equal(cp437_from_unicode(u'→'), 0x1a);
    assert_int_equal(cp437_from_unicode(u'▼'), 0x1f);
    assert_int_equal(cp437_from_unicode(u'€'), '?');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scale_follows_the_screen),
        cmocka_unit_test(useless_formats_are_refused),
        cmocka_unit_test(every_depth_and_channel_order_is_drawn),
        cmocka_unit_test(a_font_is_searched_by_its_table),
        cmocka_unit_test(code_page_437_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
