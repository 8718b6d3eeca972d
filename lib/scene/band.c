#include "lib/scene/band.h"

/* docs/log.md states these. Of a longer run of pushed words, only the ends are drawn. */
#define LONGEST_RUN 32u
#define RUN_ENDS    8u

static unsigned mark_if(bool condition, enum mark mark)
{
    return condition ? mark : 0;
}

/* A frame reaches below its stack pointer only into the red zone, or to an interrupt's frame. */
static bool is_in_red_zone(const struct row *row)
{
    const struct frame *frame = &row->band->frame;
    word_t below = frame->activation.state.general[REG_SP] - (row->address + row->size - 1);
    bool is_alignment = !frame->is_innermost && is_kernel(row->band->moment->recording);
    return row->kind == ROW_SLOT && below && below <= RED_ZONE && !is_alignment;
}

/* Sets the marks that depend on which bytes the row has. */
static struct row with_marks(struct row row)
{
    const struct moment *moment = row.band->moment;
    const word_t *general = moment->state.general;
    unsigned roles = bounds_roles(moment, row.address, row.size);
    row.marks &= ~(unsigned)(MARK_CHANGED | MARK_RED_ZONE | MARK_STACK_POINTER |
                             MARK_FRAME_POINTER | BOUNDS_MARKS);
    row.marks |= mark_if(roles & BOUNDS_BROKEN, MARK_LEFT) |
                 mark_if(roles & BOUNDS_READ, MARK_MISREAD) |
                 mark_if(roles & BOUNDS_WRITTEN && !(row.marks & MARK_DAMAGED), MARK_MISWRITTEN) |
                 mark_if(row.stamp == moment->step && !is_beginning(moment), MARK_CHANGED) |
                 mark_if(is_in_red_zone(&row), MARK_RED_ZONE) |
                 mark_if(general[REG_SP] - row.address < row.size, MARK_STACK_POINTER) |
                 mark_if(general[REG_BP] - row.address < row.size, MARK_FRAME_POINTER);
    return row;
}

static struct row with_stamp(struct row row)
{
    const struct moment *moment = row.band->moment;
    row.stamp = history_stamp(&moment->recording->history, moment->step, row.address, row.size);
    return with_marks(row);
}

static bool is_overrun(const struct findings *findings, uint32_t stamp)
{
    for (uint32_t i = 0; i < findings->count; i++)
        if (is_overwrite(findings->list[i].kind) && findings->list[i].step + 1 == stamp)
            return true;
    return false;
}

static struct row slot_row(const struct band *band, const struct slot *slot)
{
    struct row row = {ROW_SLOT, band, slot->address, slot->size, slot->stamp, .slot = *slot};
    row.type = slot->variable && slot->is_whole ? slot->variable->type : MAP_NONE;
    row.marks = mark_if(slot_is_damaged(&band->frame, slot), MARK_DAMAGED) |
                mark_if(is_overrun(&band->moment->recording->findings, slot->stamp), MARK_OVERRUN) |
                mark_if(slot->written == WRITTEN_NO, MARK_UNWRITTEN) |
                mark_if(slot->kind == SLOT_SAVED_REGISTER && slot->reg == REG_BP, MARK_LINK);
    if (!slot_points_to(&band->frame, slot, &row.target))
        row.target = 0;
    return with_marks(row);
}

static bool is_reached_by_sp(const struct frame *frame)
{
    const struct activation *activation = &frame->activation;
    const word_t *at_body = activation->anchor.general;
    return frame->is_innermost && activation->call->body <= activation->step &&
           (at_body[REG_BP] < at_body[REG_SP] || at_body[REG_BP] >= activation->call->cfa);
}

static struct row remark_row(const struct band *band, const char *words, unsigned marks)
{
    return (struct row){ROW_REMARK, band, .marks = marks, .type = MAP_NONE, .remark.words = words};
}

/* One that nothing singles out: it is not the latest, and no register points to it. */
static bool is_plain_push(const struct row *row)
{
    if (row->kind != ROW_SLOT || row->slot.kind != SLOT_TEMPORARY || row->marks || !row->stamp ||
        row->size % WORD)
        return false;
    const struct map_instruction *writer =
        step_instruction(row->band->moment->recording, row->stamp - 1);
    return writer && writer->operation == OPERATION_PUSH;
}

static struct row fold_row(const struct row *first, const struct row *last)
{
    uint32_t size = (uint32_t)(first->address + first->size - last->address);
    struct slot slot = {last->address,        size,        SLOT_TEMPORARY,
                        DETAIL_FOLDED,        WRITTEN_YES, .call_step = NO_STEP,
                        .folded = size / WORD};
    for (const struct row *row = first; row <= last; row++)
        slot.stamp = MAX(slot.stamp, row->stamp);
    return slot_row(first->band, &slot);
}

static void fold_runs(struct band *band)
{
    for (uint32_t first = 0, end; first + LONGEST_RUN < band->count; first = end + 1) {
        for (end = first; end < band->count && is_plain_push(&band->rows[end]);)
            end++;
        if (end - first <= LONGEST_RUN)
            continue;
        struct row *fold = &band->rows[first + RUN_ENDS], *rest = &band->rows[end - RUN_ENDS];
        *fold = fold_row(fold, rest - 1);
        memmove(fold + 1, rest, (size_t)(band->rows + band->count - rest) * sizeof *rest);
        band->count -= (uint32_t)(rest - fold - 1);
        end = first + 2 * RUN_ENDS + 1;
    }
}

void frame_band(struct band *band, struct row *room, const struct frame *frame)
{
    word_t base = frame_base(frame);
    *band = (struct band){BAND_FRAME, frame->moment, room, .frame = *frame};
    band->base = base ? base : frame->activation.call->cfa;
    band->has_frame_pointer = base != 0;
    band->is_reached_by_sp = is_reached_by_sp(frame);
    const struct slots *slots = frame_slots(frame);
    if (frame->activation.call->signal)
        room[band->count++] =
            remark_row(band, "the signal frame, pushed by the kernel", MARK_SIGNAL);
    const struct taken_interrupt *taken =
        call_interrupt(frame->moment->recording, frame->activation.call);
    if (taken)
        room[band->count++] =
            remark_row(band,
                       came_through_tss(&taken->event) ? "pushed by the CPU, on the TSS's stack"
                                                       : "pushed by the CPU",
                       MARK_SIGNAL);
    for (uint32_t i = 0; i < slots->count; i++) {
        struct row row = slot_row(band, &slots->list[i]);
        if (taken && i && slots->list[i - 1].part.kind && !row.slot.part.kind)
            room[band->count++] = remark_row(band, "pushed by the handler", MARK_SIGNAL);
        room[band->count++] = row;
    }
    fold_runs(band);
    if (!band->count)
        room[band->count++] = remark_row(band, "nothing on the stack", 0);
}

/* Without debug information an argument has no type, and any whole word may be an address. */
static bool may_point(const struct map *map, const struct held *held)
{
    if (!held->variable)
        return true;
    const struct map_type *type = &map->types[held->variable->type];
    return type->kind == TYPE_POINTER || (type->kind == TYPE_OPAQUE && type->size == WORD);
}

void band_choose_base(struct band *band, bool from_cfa)
{
    if (band->kind != BAND_FRAME || (!from_cfa && band->has_frame_pointer))
        return;
    band->base = from_cfa ? band->frame.activation.call->cfa : 0;
    band->has_frame_pointer = false;
}

void registers_band(struct band *band, struct row *room, const struct frame *frame)
{
    struct held held[HELD_LIMIT];
    *band = (struct band){BAND_REGISTERS, frame->moment, room, frame_held(frame, held),
                          .frame = *frame};
    for (uint32_t i = 0; i < band->count; i++) {
        room[i] = (struct row){ROW_HELD, band, .type = MAP_NONE, .held = held[i]};
        if (may_point(&frame->moment->recording->map, &held[i]))
            room[i].target = *(const loose_word *)held[i].bytes;
    }
}

void trap_band(struct band *band, struct row *room, const struct moment *moment, bool is_brief)
{
    struct trap trap;
    *band = (struct band){BAND_TRAP, moment, room, .count = 0};
    if (!trap_at(&trap, moment))
        return;
    room[band->count++] = remark_row(band, trap_switch(&trap), 0);
    for (unsigned index = TRAP_WORDS; index-- > (is_brief ? GENERAL_REGISTERS : 0);) {
        struct trap_word word = trap_word(&trap, index);
        if (!word.is_first && room[band->count - 1].trap.is_first)
            room[band->count++] = remark_row(band, "The kernel's entry code pushed:", 0);
        room[band->count++] = (struct row){ROW_TRAP,
                                           band,
                                           word.address,
                                           .type = MAP_NONE,
                                           .target = word.may_point ? word.contents : 0,
                                           .trap = word};
    }
    if (is_brief)
        room[band->count++] = remark_row(band, "... and the general registers", 0);
}

struct row global_row(const struct band *band, struct global global)
{
    const struct map *map = &band->moment->recording->map;
    uint32_t type = global.row->type;
    word_t target = map_is_pointer(map, type) ? moment_word(band->moment, global.address) : 0;
    struct row row = with_stamp((struct row){ROW_GLOBAL, band, global.address, global.row->size,
                                             .target = target, .type = type, .global = global.row});
    if (is_kernel(band->moment->recording)) /* the stack's own rows say where in it they point */
        row.marks &= ~(unsigned)(MARK_STACK_POINTER | MARK_FRAME_POINTER);
    return row;
}

struct row field_row(const struct band *band, const struct field *field)
{
    struct row row = with_stamp(
        (struct row){ROW_FIELD, band, field->address, field->size,
                     .type = field->form == FIELD_ONE ? field->type : MAP_NONE, .field = *field});
    /* An allocator's own writes are no part of the block's life. */
    row.stamp = field->is_unset ? 0 : row.stamp;
    row.marks &=
        ~(mark_if(field->is_unset, MARK_CHANGED) | MARK_STACK_POINTER | MARK_FRAME_POINTER);
    row.marks |= mark_if(field->is_unset, MARK_UNWRITTEN);
    return row;
}

struct row dead_row(const struct band *band, word_t address, uint32_t size, uint32_t type)
{
    return with_stamp((struct row){ROW_DEAD, band, address, size, .type = type});
}

unsigned dead_band(struct band *band, struct row *room, const struct frame *frame, unsigned most)
{
    *band = (struct band){BAND_DEAD, frame->moment, room, .count = 0};
    unsigned left_behind = 0;
    for (word_t address = align_down(frame->low, WORD) - WORD;
         band->count < most && is_dead_stack(band->moment, address); address -= WORD) {
        struct row row = room[band->count++] = dead_row(band, address, WORD, MAP_NONE);
        if (row.stamp && !step_ran_library(band->moment->recording, row.stamp - 1))
            left_behind = band->count;
    }
    return left_behind;
}

struct row dead_row_to_be_read(const struct band *band)
{
    struct operand read;
    if (operand_find(&read, band->moment, ACCESS_READ) && is_dead_stack(band->moment, read.address))
        return dead_row(band, read.address, MIN(read.size, WORD), MAP_NONE);
    return (struct row){.kind = ROW_DEAD};
}

struct row row_part(const struct row *row, uint32_t offset, uint32_t size)
{
    struct row part = *row;
    part.address += offset;
    part.size = size;
    return row->marks & MARK_CHANGED ? with_stamp(part) : with_marks(part);
}

static bool is_all_unset(const struct moment *moment, word_t address, uint32_t size)
{
    bool is_unset[VALUE_BYTES];
    if (size > VALUE_BYTES) {
        struct location at;
        locate(&at, moment, address);
        return at.birth != NO_STEP &&
               written_any(moment->recording, moment->step, at.birth, address, size) == WRITTEN_NO;
    }
    find_unset(moment, address, size, is_unset);
    while (size && is_unset[size - 1])
        size--;
    return !size;
}

struct row component_row(const struct row *whole, const struct component *component)
{
    const struct moment *moment = whole->band->moment;
    struct row row = *whole;
    row.address += component->offset;
    row.size = component->size;
    row.type = component->form == COMPONENT_ONE ? component->type : MAP_NONE;
    row.component = *component;
    row.whole = (struct whole){whole->size, whole->type};
    row = with_stamp(row);
    if (row.kind == ROW_SLOT) {
        row.marks &= ~(unsigned)MARK_OVERRUN;
        row.marks |= mark_if(is_overrun(&moment->recording->findings, row.stamp), MARK_OVERRUN) |
                     mark_if(!row_absence(&row) && is_all_unset(moment, row.address, row.size),
                             MARK_UNWRITTEN);
    }
    if (map_is_pointer(&moment->recording->map, row.type) && row.kind != ROW_DEAD &&
        !row_absence(&row) && !(row.marks & MARK_UNWRITTEN))
        row.target = moment_word(moment, row.address);
    return row;
}

struct row row_whole(const struct row *row)
{
    struct row whole = *row;
    if (row->component.form) {
        whole.address -= row->component.offset;
        whole.size = row->whole.size;
        whole.type = row->whole.type;
        whole.component = (struct component){COMPONENT_NONE, .offset = 0};
    }
    return whole;
}

struct row row_string(const struct row *row)
{
    const struct map *map = &row->band->moment->recording->map;
    if (!is_text_component(map, &row->component) || row->component.first)
        return *row;
    struct row string = row->component.depth ? *row : row_whole(row);
    if (row->component.depth && map->types[row->component.type].size)
        string.size = string.component.size = map->types[row->component.type].size;
    return string;
}

struct path row_path(const struct row *row)
{
    if (row->kind == ROW_SLOT)
        return variable_path(&row->band->frame.activation, row->slot.variable, 0);
    return (struct path){&row->band->moment->recording->map,
                         .type = row->component.form ? row->whole.type : row->type};
}

const struct row *row_at(const struct row *rows, uint32_t count, word_t address)
{
    const struct row *found = NULL;
    for (const struct row *row = rows; row < rows + count; row++)
        if (address - row->address < row->size &&
            (!found || MAX(row->size, row->whole.size) < MAX(found->size, found->whole.size)))
            found = row;
    return found;
}

/* The four that every course names, and any other that has a variable. */
bool section_is_listed(const struct map *map, const struct map_section *section)
{
    static const char *const classic[] = {".text", ".rodata", ".data", ".bss"};
    for (unsigned i = 0; i < COUNT_OF(classic); i++)
        if (strcmp(map_string(map, section->name), classic[i]) == 0)
            return true;
    for (uint32_t i = 0; i < map_count(map, MAP_GLOBALS); i++)
        if (map->globals[i].place - section->place < section->size)
            return true;
    return false;
}
