#include "lib/views/svg/svg.h"

#include "lib/views/svg/captions.h"
#include "lib/views/svg/layout.h"
#include "lib/views/svg/pen.h"

#define BEND       5
#define END_OFFSET 5 /* from a row's middle, where one arrow arrives and another leaves */

#define OUTLINE " stroke='" INK "'"
#define FONTS   "'DejaVu Sans Mono', Menlo, Consolas, 'Liberation Mono', monospace"

static struct layout layout;

static const char *box_fill(const struct row *row)
{
    static const char *const fills[] = {
        [SLOT_ARGUMENT] = "#e9f4e4",       [SLOT_RETURN_ADDRESS] = "#c9d8ec",
        [SLOT_SAVED_REGISTER] = "#e6edf6", [SLOT_LOCAL] = PAPER,
        [SLOT_CANARY] = "#f6e7a6",         [SLOT_TRAMPOLINE] = "#f0e6f5",
        [SLOT_OUTGOING] = "#e9f4e4",       [SLOT_TEMPORARY] = PAPER,
        [SLOT_PADDING] = "url(#hatch)"};
    if (row->marks & (MARK_DAMAGED | MARK_OVERRUN))
        return "#fbdcdc";
    return row->kind == ROW_SLOT ? fills[row->slot.kind] : PAPER;
}

static void draw_box(struct text *svg, const struct row *row)
{
    struct stretch at = row_stretch(&layout, row);
    int x = layout.box, width = layout.box_end - x, inset = row->kind == ROW_HELD ? 2 : 0;
    bool is_below_sp = row->kind == ROW_DEAD || row->marks & MARK_RED_ZONE;
    TEXT(looks, 100);
    text_printf(looks, "%sfill='%s'" OUTLINE "%s", inset ? "rx='9' " : "", box_fill(row),
                is_below_sp ? " stroke-dasharray='4 3'" : "");
    svg_box(svg, x, at.top + inset, width, at.height - 2 * inset, looks->string);
    if (row->marks & MARK_DAMAGED)
        svg_box(svg, x + 2, at.top + 2, width - 4, at.height - 4,
                "fill='none' stroke='" RED "' stroke-width='3'");
    if (row->marks & MARK_OVERRUN)
        svg_box(svg, x, at.top, OVERRUN_BAR, at.height, "fill='" RED "'");
}

/* The `y` of the first of some lines that are centred in a row. */
static int first_line(const struct row *row, int count)
{
    struct stretch at = row_stretch(&layout, row);
    return at.top + (at.height - (count - 1) * LINE_HEIGHT) / 2;
}

static void draw_value(struct text *svg, const struct row *row, const struct font *font,
                       const char *value)
{
    int count = lines_count(value);
    svg_text(svg, count > 1 ? layout.box + GAP : (layout.box + layout.box_end) / 2,
             first_line(row, count), font, count > 1 ? ANCHOR_START : ANCHOR_MIDDLE, value);
}

static void draw_remark(struct text *svg, const struct row *row, const struct row_lines *lines)
{
    struct stretch at = row_stretch(&layout, row);
    for (int x = layout.box; x <= layout.box_end; x += layout.box_end - layout.box)
        text_printf(svg, "<path d='M%d %dL%d %d' stroke='" RULE "' stroke-dasharray='2 3'/>\n", x,
                    at.top, x, at.top + at.height);
    draw_value(svg, row, &small_font, lines->value);
}

static void draw_row(struct text *svg, const struct row *row, const struct row_lines *lines)
{
    bool is_damaged = row->marks & MARK_DAMAGED;
    bool is_padding = row->kind == ROW_SLOT && row->slot.kind == SLOT_PADDING;
    bool is_idle = !lines->has_value || row->marks & MARK_UNWRITTEN;
    int level = row_level(&layout, row, row->address);
    text_printf(svg, "<g class='%s'>\n", row->kind == ROW_HELD ? "held" : "slot");
    svg_text(svg, layout.place, level, &faint_font, ANCHOR_END, lines->place);
    svg_text(svg, layout.offset, level, &faint_font, ANCHOR_END, lines->offset);
    int y = first_line(row, lines_count(lines->label) + lines_count(lines->note));
    y = svg_text(svg, layout.label, y, is_padding ? &faint_font : &body_font, ANCHOR_END,
                 lines->label);
    svg_text(svg, layout.label, y - 1, is_damaged ? &small_alarm_font : &small_font, ANCHOR_END,
             lines->note);
    draw_box(svg, row);
    draw_value(svg, row,
               is_damaged ? &alarm_font
               : is_idle  ? &small_font
                          : &body_font,
               lines->value);
    if (*lines->tag)
        svg_tag(svg, layout.tag, level, lines->tag);
    text_add(svg, "</g>\n");
}

static void draw_band(struct text *svg, const struct band *band, bool is_shaded)
{
    struct stretch last = row_stretch(&layout, &band->rows[band->count - 1]);
    int top = row_stretch(&layout, band->rows).top, bottom = last.top + last.height;
    struct band_lines heading;
    write_band(&heading, band);
    text_add(svg, "<g class='band'>\n");
    if (*heading.name)
        svg_box(svg, MARGIN, top, layout.box_end - MARGIN, bottom - top,
                is_shaded ? "fill='#f1f2f4' stroke='" RULE "'" : "fill='none' stroke='" RULE "'");
    int y = top + ROW_MARGIN + LINE_HEIGHT / 2;
    y = svg_text(svg, MARGIN + GAP, y, &name_font, ANCHOR_START, heading.name);
    svg_text(svg, MARGIN + GAP, y, &faint_font, ANCHOR_START, heading.details);
    for (const struct row *row = band->rows; row < band->rows + band->count; row++) {
        struct row_lines lines;
        write_row(&lines, row, layout.intel);
        (row->kind == ROW_REMARK ? draw_remark : draw_row)(svg, row, &lines);
        /* A frame's thick outline ends where its red zone begins. */
        if (row->marks & MARK_RED_ZONE)
            bottom = MIN(bottom, row_stretch(&layout, row).top);
    }
    if (band->kind == BAND_FRAME)
        svg_box(svg, layout.box, top, layout.box_end - layout.box, bottom - top,
                "fill='none' stroke-width='2'" OUTLINE);
    text_add(svg, "</g>\n");
}

/* There is no text on the right of the boxes, so an arrow crosses none. */
static void draw_arrow(struct text *svg, const struct arrow *arrow)
{
    int edge = layout.box_end, from = first_line(arrow->from, 1) - arrow->leaves_high * END_OFFSET;
    int to = row_level(&layout, arrow->to, arrow->from->target) + arrow->arrives_low * END_OFFSET;
    int bend = MIN(BEND, MAX(to - from, from - to) / 2), down = to > from ? bend : -bend;
    TEXT(route, 100);
    text_printf(route, "H%dq%d 0 %d %dV%dq0 %d %d %dH%d", lane_x(&layout, arrow->lane) - bend, bend,
                bend, down, to - down, down, -bend, down, edge + HEAD_LENGTH);
    svg_arrow(svg, edge, from, route->string, edge + 1, to, true, arrow->from->marks & MARK_LINK);
}

static void draw_scene(struct text *svg, int top)
{
    int y = -LINE_HEIGHT / 2 - 2;
    text_printf(svg, "<g transform='translate(0 %d)'>\n", top);
    svg_text(svg, layout.place, y, &small_font, ANCHOR_END, "address");
    svg_text(svg, layout.offset, y, &small_font, ANCHOR_END, "offset");
    svg_text(svg, (layout.box + layout.box_end) / 2, y, &small_font, ANCHOR_MIDDLE,
             "↓ the stack grows down");
    for (uint32_t i = 0; i < layout.scene.band_count; i++)
        draw_band(svg, &layout.scene.bands[i], i % 2 == 0);
    for (uint32_t i = layout.scene.arrow_count; i--;)
        draw_arrow(svg, &layout.scene.arrows[i]);
    text_add(svg, "</g>\n");
}

/* Returns the height of it all. */
static int draw_body(struct text *svg)
{
    struct column column = {svg, MARGIN, MARGIN, layout.end - MARGIN};
    caption_above(&column, layout.scene.moment, layout.intel);
    column.y += GAP + LINE_HEIGHT + 2;
    draw_scene(svg, column.y);
    column.y += layout.height + GAP;
    caption_below(&column, &layout.scene, layout.intel);
    return column.y + MARGIN;
}

/* The file begins with its height, which a first drawing into nothing finds out. */
void svg_draw(struct text *out, const struct moment *moment, bool intel)
{
    TEXT(nothing, 1);
    TEXT(title, 4 * WORDS_SIZE);
    caption_title(title, &moment->recording->map);
    layout_build(&layout, moment, intel);
    int width = layout.end + MARGIN, height = draw_body(nothing);
    text_printf(out,
                "<?xml version='1.0' encoding='UTF-8'?>\n"
                "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='%d' height='%d' "
                "viewBox='0 0 %d %d' font-family=\"" FONTS "\">\n<title>The stack of ",
                width, height, width, height);
    svg_escape(out, title->string);
    text_add(out, "</title>\n<defs><pattern id='hatch' width='7' height='7' "
                  "patternUnits='userSpaceOnUse' patternTransform='rotate(45)'>"
                  "<rect width='7' height='7' fill='" PAPER "'/>"
                  "<rect width='1' height='7' fill='#d3d6db'/></pattern></defs>\n");
    svg_box(out, 0, 0, width, height, "fill='" PAPER "'");
    draw_body(out);
    text_add(out, "</svg>\n");
}
