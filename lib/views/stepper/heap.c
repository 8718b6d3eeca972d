/* The heap beside the stack. Where there is room, a block has a line for each field, with its
 * arrows in lanes on the left; else it has one line.
 *
 *       block 4: struct node ◄head           4 value=1 next→3 ◄head
 *        value 1                             3 value=2 next=NULL
 *     ┌─ next  → heap block 3
 *     └►block 3: struct node
 */
#include "lib/scene/words.h"
#include "lib/views/stepper/panes.h"

enum { LANES = 4, ROOMY = 60, UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, HEAD = 16 };

#define LINE_LIMIT (HEAP_BOXES + HEAP_BLOCKS * FIELD_LIMIT)

/* For each line and lane, where its strokes go. Lane 0 is next to the text, and has the heads. */
static uint8_t strokes[LINE_LIMIT][LANES + 1];

static int line_of(const struct heap_scene *heap, int box, const struct row *row)
{
    return box + (int)(row ? row + 1 - heap->rows : heap->boxes[box].band.rows - heap->rows);
}

static bool is_taken(int lane, int top, int bottom)
{
    for (int line = top; line <= bottom; line++)
        if (strokes[line][lane] & (UP | DOWN))
            return true;
    return false;
}

/* Returns its lane. An arrow that finds none is left to its row's words. */
static int add_strokes(int from, int to)
{
    int top = MIN(from, to), bottom = MAX(from, to), lane = 1;
    while (lane <= LANES && is_taken(lane, top, bottom))
        lane++;
    if (lane > LANES || from == to)
        return 0;
    for (int line = top; line <= bottom; line++)
        strokes[line][lane] |= (line > top ? UP : 0) | (line < bottom ? DOWN : 0);
    for (int i = 0; i <= lane; i++) {
        strokes[from][i] |= i < lane ? LEFT | RIGHT : RIGHT;
        strokes[to][i] |= !i ? HEAD : i < lane ? LEFT | RIGHT : RIGHT;
    }
    return lane;
}

/* Short arrows get the inner lanes. Returns the outermost. */
static int plan_lanes(const struct heap_scene *heap)
{
    int lanes = 0;
    memset(strokes, 0, sizeof strokes);
    for (int most = 1; most < 2 * (int)LINE_LIMIT; most *= 2) {
        for (const struct heap_arrow *arrow = heap->arrows;
             arrow < heap->arrows + heap->arrow_count; arrow++) {
            if (arrow->from == NO_BOX || arrow->to == NO_BOX)
                continue;
            int from = line_of(heap, arrow->from, arrow->from_row);
            int to = line_of(heap, arrow->to, arrow->to_row), length = MAX(from - to, to - from);
            int lane = length <= most && length > most / 2 ? add_strokes(from, to) : 0;
            lanes = MAX(lanes, lane);
        }
    }
    return lanes;
}

static void draw_lanes(struct pen *pen, int line, int lanes)
{
    static const uint16_t shapes[] = u"   │ ┘┐┤ └┌├─┴┬┼";
    pen_start(pen, pen->row, STYLE_NOTE);
    for (int lane = lanes; lane >= 0; lane--)
        pen_fill(pen, strokes[line][lane] & HEAD ? u'►' : shapes[strokes[line][lane]],
                 pen->column + 1);
}

static uint8_t style_of(const struct row *row, const struct viewer *viewer)
{
    return row == selected_field(viewer)                   ? STYLE_SELECTED
           : row->marks & (MARK_MISREAD | MARK_MISWRITTEN) ? STYLE_DAMAGED
           : row->marks & MARK_CHANGED                     ? STYLE_CHANGED
           : box_is_freed(box_of_row(row))                 ? STYLE_BAD
                                                           : STYLE_STRONG;
}

static const char *sign_of(uint8_t style)
{
    return style == STYLE_SELECTED  ? ">"
           : style == STYLE_DAMAGED ? "!"
           : style == STYLE_CHANGED ? "*"
                                    : "";
}

/* With `before` ahead of a block's number, or `otherwise` ahead of any other value. */
static void draw_brief(struct pen *pen, const struct heap_scene *heap, const struct row *row,
                       const char *before, const char *otherwise)
{
    const struct block *block =
        row->size == WORD && !row->field.is_unset &&
                map_is_pointer(&row->band->moment->recording->map, row->type)
            ? block_at(row->band->moment, moment_word(row->band->moment, row->address))
            : NULL;
    if (block)
        pen_printf(pen, "%s%u", before, block->number);
    else
        pen_printf(pen, "%s%s", otherwise, PHRASE(field_brief, heap, row));
}

static void draw_holders(struct pen *pen, const struct heap_scene *heap, const struct box *box)
{
    TEXT(holders, 400);
    box_holders(holders, heap, box, pen->area.width < ROOMY);
    if (box->node && box->band.rows[0].marks & MARK_LEFT)
        pen_write(pen, STYLE_BAD, " !bounds broken");
    if (holders->length)
        pen_write(pen, STYLE_NOTE, " ◄%s", holders->string);
}

static void draw_title(struct pen *pen, const struct heap_scene *heap, const struct box *box)
{
    TEXT(text, 400);
    box_title(text, heap, box);
    pen_write(pen, box->node ? STYLE_HEADING : STYLE_PLAIN, "%s", text->string);
    draw_holders(pen, heap, box);
    text_truncate(text, 0);
    if (box->node)
        block_event(text, box->band.moment->recording, box->node->block->object.born, false);
    if (pen->column + 2 + string_width(text->string) <= pen->area.width)
        pen_write(pen, STYLE_PLAIN, "  %s", text->string);
}

static void draw_field(struct pen *pen, const struct viewer *viewer, const struct row *row)
{
    uint8_t style = style_of(row, viewer);
    TEXT(meaning, WORDS_SIZE);
    pen_write(pen, style, "%1s", sign_of(style));
    if (pen->area.width >= ROOMY) {
        row_meaning(meaning, row);
        pen_printf(pen, "%0*" PRIxWORD " %s", ADDRESS_DIGITS, row->address, meaning->string);
        return;
    }
    pen_add(pen, row->field.label);
    draw_brief(pen, viewer->heap, row, " → block ", *row->field.label ? " = " : "");
}

/* The first box that has the selection, or else a change; `*row` is that field. */
static int focus_of(const struct viewer *viewer, const struct row **row)
{
    const struct heap_scene *heap = viewer->heap;
    *row = selected_field(viewer);
    for (uint32_t i = 0; !*row && i < heap->row_count; i++)
        *row = heap->rows[i].marks & (MARK_CHANGED | BOUNDS_MARKS) ? &heap->rows[i] : NULL;
    return *row ? (int)(box_of_row(*row) - heap->boxes) : 0;
}

static void scroll_to(struct pen *pen, int line, int count)
{
    pen->row = -MAX(MIN(page_start(line, pen->area.height), count - pen->area.height), 0);
}

void draw_heap(struct pen *pen, const struct viewer *viewer)
{
    const struct heap_scene *heap = viewer->heap;
    const struct row *focus;
    if (!heap->box_count) {
        pen_write(pen, STYLE_PLAIN, " There is no block to show.");
        return;
    }
    int lanes = plan_lanes(heap), line = 0, box = focus_of(viewer, &focus);
    scroll_to(pen, line_of(heap, box, focus), heap->box_count + (int)heap->row_count);
    for (box = 0; box < heap->box_count; box++) {
        const struct band *band = &heap->boxes[box].band;
        for (uint32_t i = 0; i <= band->count; i++, pen->row++) {
            draw_lanes(pen, line++, lanes);
            if (is_visible(pen) && i)
                draw_field(pen, viewer, &band->rows[i - 1]);
            else if (is_visible(pen))
                draw_title(pen, heap, &heap->boxes[box]);
        }
    }
}

/* A block of several elements gives only their values. */
static void draw_summary(struct pen *pen, const struct viewer *viewer, const struct box *box)
{
    pen_start(pen, pen->row, STYLE_HEADING);
    if (!box->node) {
        pen->column = 1;
        draw_title(pen, viewer->heap, box);
        return;
    }
    pen_printf(pen, "%2u", box->node->block->number);
    draw_holders(pen, viewer->heap, box);
    for (const struct row *row = box->band.rows; row < box->band.rows + box->band.count; row++) {
        const char *label = row->field.label;
        bool is_named = *label && !row->field.is_element;
        uint8_t style = style_of(row, viewer);
        pen->column++;
        pen_write(pen, style, "%s%s", sign_of(style), is_named ? label : "");
        draw_brief(pen, viewer->heap, row, "→", is_named ? "=" : "");
    }
}

void draw_heap_pane(struct grid *grid, struct area area, const struct viewer *viewer)
{
    const struct heap_scene *heap = viewer->heap;
    const struct row *focus;
    struct pen pen = draw_heading(
        grid, area, heap->box_count < area.height ? "heap (h)" : "heap (h shows more)");
    if (heap->box_count + (int)heap->row_count < area.height) {
        draw_heap(&pen, viewer);
        return;
    }
    scroll_to(&pen, focus_of(viewer, &focus), heap->box_count);
    for (int i = 0; i < heap->box_count; i++, pen.row++)
        draw_summary(&pen, viewer, &heap->boxes[i]);
}
