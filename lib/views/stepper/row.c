/* One row of the stack pane:
 *
 *     │*bffff6e8   +0 bffff708 saved ebp → main    ◄ebp,esp
 */
#include "lib/explain/names.h"
#include "lib/explain/reading.h"
#include "lib/explain/value.h"
#include "lib/views/stepper/brief.h"
#include "lib/views/stepper/panes.h"
#include "lib/views/stepper/rows.h"

/* A narrower pane shows only the last digits of a 64-bit address. */
enum { ROOMY = 64, SHORT_ADDRESS_DIGITS = 4, OFFSET_WIDTH = 4 };

#define RED_ZONE_SIGN "░"

static int address_digits(const struct pen *pen)
{
    return WORD == 8 && pen->area.width < ROOMY ? SHORT_ADDRESS_DIGITS : ADDRESS_DIGITS;
}

static int contents_digits(const struct pen *pen)
{
    return pen->area.width < ROOMY ? ADDRESS_DIGITS : 2 * WORD;
}

static int meaning_column(const struct pen *pen)
{
    return 2 + address_digits(pen) + 1 + OFFSET_WIDTH + 1 + contents_digits(pen) + 1;
}

void draw_column_titles(struct pen *pen)
{
    pen->column = 1;
    pen->style = STYLE_FAINT;
    pen_fill(pen, u'─', pen->area.width);
    pen->column = 1;
    pen->style = STYLE_HEADING;
    pen_printf(pen, " %-*s %*s %*s meaning ", address_digits(pen),
               address_digits(pen) == SHORT_ADDRESS_DIGITS ? "addr" : "address", OFFSET_WIDTH,
               register_name(REG_BP), contents_digits(pen), "contents");
}

static void draw_address(struct pen *pen, word_t address)
{
    int digits = address_digits(pen);
    pen_printf(pen, "%0*" PRIxWORD " ", digits,
               digits == SHORT_ADDRESS_DIGITS ? address & 0xffff : address);
}

/* Up to a word, as the little-endian number that it is. */
static void draw_contents(struct pen *pen, const struct moment *now, word_t address, uint32_t size)
{
    word_t value = 0;
    TEXT(digits, 20);
    if (size <= WORD) {
        history_read(&now->recording->history, now->step, address, &value, size);
        text_printf(digits, "%0*" PRIxWORD, MIN(2 * (int)size, contents_digits(pen)), value);
    }
    pen_printf(pen, "%*s ", MAX(meaning_column(pen) - 1 - pen->column, 0), digits->string);
}

/* Narrows the pen by what it draws. */
static void draw_at_end(struct pen *pen, const char *string, uint8_t style)
{
    struct pen end = *pen;
    end.style = style;
    pen_add_right(&end, string);
    pen->area.width -= string_width(string);
}

/* The arrows of the stack and frame pointers. */
static void draw_pointers(struct pen *pen, const struct moment *now, word_t address, uint32_t size)
{
    static const uint8_t pointers[] = {REG_BP, REG_SP};
    TEXT(text, 40);
    for (unsigned i = 0; i < COUNT_OF(pointers); i++) {
        word_t offset = now->state.general[pointers[i]] - address;
        if (offset < size)
            text_printf(text, "%s%s", text->length ? "," : "◄", register_name(pointers[i]));
        if (offset < size && offset)
            text_printf(text, "(+%" PRIuWORD ")", offset);
    }
    draw_at_end(pen, text->string, STYLE_NOTE);
}

/* A row other than a slot's first: "v[5] = 6", or "bytes 4-7 of t" inside a number. */
static void add_part_meaning(struct text *text, const struct frame *frame, const struct slot *slot,
                             const struct row *row)
{
    const struct map *map = &frame->moment->recording->map;
    uint32_t type = slot->variable && slot->is_whole ? slot->variable->type : MAP_NONE;
    TEXT(path, 200);
    add_member_path(path, map, type, row->offset);
    if (type != MAP_NONE && path->string[0] == '+') {
        text_printf(text, "bytes %u-%u of ", row->offset, row->offset + row->size - 1);
        slot_label(text, frame, slot);
        return;
    }
    slot_label(text, frame, slot);
    text_add(text, path->string);
    type = type_of_part(map, type, row->offset, row->size);
    if (type != MAP_NONE && slot->written != WRITTEN_NO) {
        text_add(text, " = ");
        add_value_at(text, frame->moment, type, slot->address + row->offset, row->size);
        drop_pointer_value(text);
    }
}

static void draw_meaning(struct pen *pen, const struct frame *frame, const struct slot *slot,
                         const struct row *row)
{
    TEXT(text, 400);
    text_add(text, row->offset ? "  " : "");
    if (row->kind == ROW_ELIDED)
        text_printf(text, "%u more bytes", row->size);
    else if (row->offset)
        add_part_meaning(text, frame, slot, row);
    else
        add_fitted_meaning(text, frame, slot, pen->area.width - pen->column);
    pen_add(pen, text->string);
    pen_fill(pen, ' ', pen->area.width);
}

static bool is_in_red_zone(const struct frame *frame, word_t address)
{
    word_t below = frame->moment->state.general[REG_SP] - address;
    return frame->is_innermost && below && below <= RED_ZONE;
}

/* Code without a frame pointer reaches its frame through the stack pointer. */
static bool counts_from_stack_pointer(const struct frame *frame)
{
    const struct activation *activation = &frame->activation;
    const word_t *at_body = activation->anchor.general;
    if (!frame->is_innermost || activation->call->body > activation->step)
        return false;
    return at_body[REG_BP] < at_body[REG_SP] || at_body[REG_BP] >= activation->call->cfa;
}

static void draw_slot(struct pen *pen, const struct viewer *viewer, const struct frame *frame,
                      const struct slot *slot, const struct row *row)
{
    const struct moment *now = &viewer->now;
    word_t address = slot->address + row->offset;
    word_t base = counts_from_stack_pointer(frame) ? frame->activation.state.general[REG_SP]
                                                   : frame_base(frame);
    bool is_selected =
        viewer->selection.size && viewer->selection.address - slot->address < slot->size;
    bool is_damaged = slot_is_damaged(frame, slot);
    bool is_new = slot->stamp == now->step && was_just_written(now, address, row->size);
    bool is_idle = slot->kind == SLOT_PADDING || !slot->written;
    uint8_t highlight = is_selected  ? STYLE_SELECTED
                        : is_damaged ? STYLE_DAMAGED
                        : is_new     ? STYLE_CHANGED
                                     : 0;
    pen->style = highlight ? highlight : STYLE_LABEL;
    pen_add(pen, is_selected ? ">" : is_damaged ? "!" : is_new ? "*" : " ");
    if (row->kind == ROW_ELIDED) {
        pen_add(pen, "...");
        pen_fill(pen, ' ', meaning_column(pen));
    } else {
        draw_address(pen, address);
        if (base)
            pen_printf(pen, "%+*d ", OFFSET_WIDTH, (int)(address - base));
        pen->style = highlight ? highlight : is_idle ? STYLE_FAINT : STYLE_STRONG;
        draw_contents(pen, now, address, row->size);
    }
    pen->style = highlight ? highlight : is_idle || row->offset ? STYLE_PLAIN : STYLE_STRONG;
    draw_pointers(pen, now, address, row->size);
    if (is_in_red_zone(frame, address + row->size - 1))
        draw_at_end(pen, RED_ZONE_SIGN, STYLE_BAD);
    draw_meaning(pen, frame, slot, row);
}

static void draw_held(struct pen *pen, const struct frame *frame, const struct held *held)
{
    TEXT(place, 40);
    TEXT(words, 300);
    TEXT(meaning, 300);
    held_place(place, held);
    held_meaning(words, frame, held);
    add_with_arrows(meaning, words->string);
    pen->style = STYLE_LABEL;
    bool is_constant = held->registers[0] == REG_NONE;
    pen_printf(pen, " %s%s: ",
               is_constant                   ? ""
               : held->kind == HELD_VARIABLE ? "now in "
                                             : "came in ",
               place->string);
    if (pen->column + string_width(meaning->string) > pen->area.width)
        drop_pointer_value(meaning);
    if (meaning_column(pen) + string_width(meaning->string) <= pen->area.width)
        pen_fill(pen, ' ', meaning_column(pen));
    pen->style = STYLE_STRONG;
    pen_add(pen, meaning->string);
}

/* The whole title, or else the function and its line, or else its name. */
static void add_fitted_title(struct text *text, const struct frame *frame, int width)
{
    const struct recording *recording = frame->moment->recording;
    frame_title(text, frame);
    if (string_width(text->string) <= width)
        return;
    text_truncate(text, 0);
    add_call_name(text, recording, frame->activation.call);
    size_t name_length = text->length;
    text_add(text, "() at ");
    if (!add_source_position(text, &recording->map,
                             map_instruction_at(&recording->map, frame->activation.state.pc)) ||
        string_width(text->string) > width)
        text_truncate(text, name_length);
}

static void draw_frame_heading(struct pen *pen, const struct frame *frame)
{
    TEXT(title, 400);
    TEXT(remarks, 64);
    if (counts_from_stack_pointer(frame))
        text_printf(remarks, " offsets from %s,", register_name(REG_SP));
    if (is_in_red_zone(frame, frame->low))
        text_add(remarks, " " RED_ZONE_SIGN " red zone,");
    text_printf(remarks, " depth %u ", frame->activation.call->depth);
    add_fitted_title(title, frame, pen->area.width - string_width(remarks->string) - 5);
    pen_fill(pen, u'─', pen->area.width);
    pen_add_right(pen, remarks->string);
    pen->column = 2;
    pen_printf(pen, " %s ", title->string);
}

void draw_row(struct pen *pen, const struct viewer *viewer, const struct rows *rows, int index)
{
    static const uint8_t colours[] = {CYAN, MAGENTA, GREEN};
    const struct frame *frame = &rows->frame;
    const struct row *row = &rows->list[index];
    pen->style = STYLE(colours[frame->activation.call->depth % COUNT_OF(colours)] + BRIGHT, BLACK);
    if (row->kind == ROW_LIBRARY) {
        pen->style = STYLE_PLAIN;
        pen_printf(pen, "│ ... %" PRIuWORD " bytes of the library's frames", frame->library_above);
        return;
    }
    pen_add(pen, row->kind == ROW_HEADING ? "├" : "│");
    if (row->kind == ROW_HEADING)
        draw_frame_heading(pen, frame);
    else if (row->kind == ROW_HELD)
        draw_held(pen, frame, &rows->held[row->index]);
    else
        draw_slot(pen, viewer, frame, &rows->slots->list[row->index], row);
}

void draw_dead_row(struct pen *pen, const struct moment *now, word_t address, uint32_t size,
                   const char *meaning)
{
    draw_address(pen, address);
    draw_contents(pen, now, address, size);
    draw_pointers(pen, now, address, size);
    pen_add(pen, meaning);
    pen_fill(pen, ' ', pen->area.width);
}
