#include "lib/views/svg/pen.h"

#include "lib/base/bytes.h"
#include "lib/base/machine.h"

#define FAINT  "#555c66"
#define LINK   "#17508f"
#define ORANGE "#a34a00"
#define BOLD   " font-weight='bold'"

#define FONTS "'DejaVu Sans Mono', Menlo, Consolas, 'Liberation Mono', monospace"

#define HEAD_WIDTH 4 /* to each side */
#define TAG_TIP    8
#define TAG_HEIGHT 18

/* The widest advance among the usual fixed-width fonts, in thousandths of the font's size. */
#define COLUMN_WIDTH 603

const struct font title_font = {15, "fill='" INK "'" BOLD};
const struct font name_font = {13, "fill='" INK "'" BOLD};
const struct font body_font = {13, "fill='" INK "'"};
const struct font faint_font = {12, "fill='" FAINT "'"};
const struct font small_font = {11, "fill='" FAINT "' font-style='italic'"};
const struct font alarm_font = {13, "fill='" ALARM "'" BOLD};
const struct font small_alarm_font = {11, "fill='" ALARM "'" BOLD};
static const struct font tag_font = {12, "fill='" PAPER "'" BOLD};

bool pen_is_large;

static int size_of(const struct font *font)
{
    return pen_is_large ? MAX(font->size, body_font.size) : font->size;
}

int font_width(const struct font *font, int columns)
{
    return (columns * size_of(font) * COLUMN_WIDTH + 999) / 1000;
}

int font_columns(const struct font *font, int width)
{
    return width * 1000 / (size_of(font) * COLUMN_WIDTH);
}

int lines_width(const struct font *font, const char *lines)
{
    return font_width(font, string_width(lines));
}

int lines_count(const char *lines)
{
    int count = *lines != '\0';
    for (; *lines; lines++)
        count += *lines == '\n';
    return count;
}

/* Adds any bytes, up to a line's end, as XML character data. Returns where it stopped. */
static const char *svg_escape(struct text *svg, const char *string)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&apos;", ['<'] = "&lt;", ['>'] = "&gt;"};
    while (*string && *string != '\n') {
        const char *start = string;
        uint32_t character;
        take_character(&string, &character);
        if (character < COUNT_OF(entities) && entities[character])
            text_add(svg, entities[character]);
        else if (character < ' ' || character - REPLACEMENT <= 2) /* XML cannot hold these */
            text_add(svg, "\ufffd");
        else
            text_add_bytes(svg, start, (size_t)(string - start));
    }
    return string;
}

/* A slide is the smallest of its shape that holds the picture, so a small one gets larger type. */
void svg_begin(struct text *svg, const char *title, int left, int width, int height, bool is_slide)
{
    if (is_slide) {
        int unit = MAX((width + 15) / 16, (height + 8) / 9);
        left += (width - 16 * unit) / 2;
        width = 16 * unit;
        height = 9 * unit;
    }
    text_printf(svg,
                "<?xml version='1.0' encoding='UTF-8'?>\n"
                "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='%d' height='%d' "
                "viewBox='%d 0 %d %d' font-family=\"" FONTS "\">\n<title>",
                is_slide ? 1280 : width, is_slide ? 720 : height, left, width, height);
    svg_escape(svg, title);
    text_add(svg, "</title>\n<defs><pattern id='hatch' width='7' height='7' "
                  "patternUnits='userSpaceOnUse' patternTransform='rotate(45)'>"
                  "<rect width='7' height='7' fill='" PAPER "'/>"
                  "<rect width='1' height='7' fill='#d3d6db'/></pattern></defs>\n");
    svg_box(svg, left, 0, width, height, "fill='" PAPER "'");
}

int svg_text(struct text *svg, int x, int y, const struct font *font, enum anchor anchor,
             const char *lines)
{
    static const char *const anchors[] = {"", " text-anchor='middle'", " text-anchor='end'"};
    for (; *lines; lines += *lines == '\n', y += LINE_HEIGHT) {
        text_printf(svg, "<text x='%d' y='%d' font-size='%d' %s%s xml:space='preserve'>", x,
                    y + (size_of(font) + 1) / 3, size_of(font), font->looks, anchors[anchor]);
        lines = svg_escape(svg, lines);
        text_add(svg, "</text>\n");
    }
    return y;
}

void svg_box(struct text *svg, int x, int y, int width, int height, const char *looks)
{
    text_printf(svg, "<rect x='%d' y='%d' width='%d' height='%d' %s/>\n", x, y, width, height,
                looks);
}

/* A link of the chain is thick, with a solid head. A pointer is thin, with a hollow one. */
void svg_arrow(struct text *svg, int x, int y, const char *route, int tip_x, int tip_y,
               enum heading heading, bool is_link)
{
    const char *fill = is_link ? LINK : PAPER;
    text_printf(svg, "<g class='%s' stroke='%s' stroke-width='1.2'>", is_link ? "link" : "pointer",
                is_link ? LINK : ORANGE);
    text_printf(svg, "<path d='M%d %d%s' fill='none'%s/>", x, y, route,
                is_link ? " stroke-width='2.2'" : "");
    text_printf(svg, "<circle cx='%d' cy='%d' r='3' fill='%s'/>", x, y, fill);
    if (heading == HEADING_DOWN)
        text_printf(svg, "<path d='M%d %dl%d %dh%dz' fill='%s'/></g>\n", tip_x, tip_y, -HEAD_WIDTH,
                    -HEAD_LENGTH, 2 * HEAD_WIDTH, fill);
    else
        text_printf(svg, "<path d='M%d %dl%d %dv%dz' fill='%s'/></g>\n", tip_x, tip_y,
                    heading == HEADING_LEFT ? HEAD_LENGTH : -HEAD_LENGTH, -HEAD_WIDTH,
                    2 * HEAD_WIDTH, fill);
}

int tag_width(const char *name)
{
    return font_width(&tag_font, (int)strlen(name) + 1) + TAG_TIP;
}

void svg_tag(struct text *svg, int x, int y, const char *name)
{
    int body = tag_width(name) - TAG_TIP;
    text_printf(svg, "<path d='M%d %dl%d %dh%dv%dh%dz' fill='" INK "'/>\n", x, y, -TAG_TIP,
                -TAG_HEIGHT / 2, -body, TAG_HEIGHT, body);
    svg_text(svg, x - TAG_TIP - body / 2 + 1, y, &tag_font, ANCHOR_MIDDLE, name);
}
