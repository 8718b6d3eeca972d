#include "lib/explain/findings/trail.h"

#include "lib/explain/memory/operand.h"
#include "lib/explain/words/cpp.h"
#include "lib/record/moment/own_steps.h"

#define LINK_LIMIT 4u /* pointers on the way to a name: a->b->c */

static const struct fetched NOTHING = {MAP_NONE, .step = NO_STEP};

struct access add_element(struct text *text, const struct map *map, struct operand bytes,
                          const char *name, uint32_t type, word_t first, bool may_omit_index)
{
    signed_word_t distance = (signed_word_t)(bytes.address - first);
    signed_word_t size = map->types[type].size <= INT32_MAX ? map->types[type].size : 0;
    if (!size)
        return (struct access){MAP_NONE, false};
    signed_word_t index = distance / size - (distance % size < 0);
    struct path path = {map, type,
                        .offset = (uint32_t)((word_t)distance - (word_t)index * (word_t)size)};
    if (path_follow(&path, bytes.size) == MAP_NONE)
        return (struct access){MAP_NONE, false};
    bool has_index = index || !may_omit_index || path.steps[0].is_element;
    text_printf(text,
                *name == '*' && (has_index || path.count) ? "(%s)"
                : has_index || path.count                 ? "%s"
                                                          : "*%s",
                name);
    if (has_index)
        text_printf(text, "[%" PRIdWORD "]", index);
    add_path(text, &path, has_index ? "." : "->");
    return (struct access){path.type, !path.count};
}

struct access add_pointee(struct text *text, const struct map *map, struct operand bytes,
                          const char *name, struct fetched pointer, bool may_omit_index)
{
    uint32_t type = map->types[pointer.type].element;
    word_t offset = bytes.address - pointer.value;
    struct path path = {map, type, .offset = (uint32_t)offset};
    if (!is_reference(map, &map->types[pointer.type]))
        return add_element(text, map, bytes, name, type, pointer.value, may_omit_index);
    if (offset >= map->types[type].size || path_follow(&path, bytes.size) == MAP_NONE)
        return (struct access){MAP_NONE, false};
    text_add(text, name);
    add_path(text, &path, ".");
    return (struct access){path.type, !path.count};
}

uint32_t pointed_type(const struct map *map, struct fetched fetched)
{
    return map_is_pointer(map, fetched.type) ? map->types[fetched.type].element : MAP_NONE;
}

static uint32_t address_registers(const struct map_instruction *instruction)
{
    const struct map_access *access = instruction->accesses;
    return instruction->access_count && !(access->flags & ACCESS_IMPLIED)
               ? register_bit(access->base) | register_bit(access->index)
               : 0;
}

static struct fetched add_source(struct text *text, struct moment then, uint32_t wanted,
                                 unsigned links);

/* Some bytes at the address that the coming instruction reads. */
static struct fetched add_bytes(struct text *text, const struct moment *then, struct operand bytes,
                                unsigned links)
{
    const struct map *map = &then->recording->map;
    struct fetched fetched = {MAP_NONE, .step = then->step};
    struct location at;
    history_read(&then->recording->history, then->step, bytes.address, &fetched.value,
                 MIN(bytes.size, WORD));
    locate(&at, then, bytes.address);
    TEXT(name, 200);
    struct fetched pointer =
        links ? add_source(name, *then, address_registers(then->instruction), links - 1) : NOTHING;
    uint32_t type = pointed_type(map, pointer);

    /* The source says `p->next`, even where that is a part of some variable. */
    bool is_pointed_to = type != MAP_NONE && bytes.address - pointer.value < map->types[type].size;
    fetched.type = path_follow(&at.path, bytes.size);
    if (!is_pointed_to && fetched.type != MAP_NONE && add_variable_part(text, &at, bytes.size))
        return fetched;
    fetched.type =
        type == MAP_NONE
            ? MAP_NONE
            : add_pointee(text, map, bytes, name->string, pointer, !pointer.is_indexed).type;
    return fetched;
}

static struct fetched add_read(struct text *text, const struct moment *then, unsigned links)
{
    struct operand bytes;
    return operand_find(&bytes, then, ACCESS_READ) && bytes.size <= WORD
               ? add_bytes(text, then, bytes, links)
               : NOTHING;
}

/* Goes back through the steps that made the `wanted` registers. A sum has one pointer in it. */
static struct fetched add_source(struct text *text, struct moment then, uint32_t wanted,
                                 unsigned links)
{
    size_t length = text->length;
    bool is_copy = !(wanted & (wanted - 1));
    bool is_indexed = false;
    wanted &= ~register_bit(REG_SP);
    while (wanted && moment_back(&then) && then.instruction->operation != OPERATION_CALL) {
        const struct map_transfer *transfer = &then.instruction->transfer;
        unsigned kind = transfer->kind;
        is_indexed |= (wanted & (wanted - 1)) != 0;
        wanted &= ~transfer->changes;
        if (!(wanted & register_bit(transfer->to.place)))
            continue;
        is_copy &= kind == TRANSFER_COPY;
        if (kind == TRANSFER_COPY || kind == TRANSFER_ADD) {
            struct fetched fetched = add_read(text, &then, links);
            fetched.is_indexed = is_indexed;
            if (fetched.type != MAP_NONE &&
                (is_copy || then.recording->map.types[fetched.type].kind == TYPE_POINTER))
                return fetched;
            text_truncate(text, length);
        }
        if (kind != TRANSFER_ADD && kind != TRANSFER_SUBTRACT)
            wanted &= ~register_bit(transfer->to.place);
        if (kind == TRANSFER_ADDRESS)
            wanted |= address_registers(then.instruction);
        else if (kind == TRANSFER_COPY || kind == TRANSFER_ADD)
            wanted |= register_bit(transfer->from.place);
    }
    return NOTHING;
}

struct fetched add_operand_source(struct text *text, const struct moment *moment)
{
    unsigned from = moment->instruction ? moment->instruction->transfer.from.place : OPERAND_NONE;
    return from >= OPERAND_ACCESS ? add_read(text, moment, LINK_LIMIT)
                                  : add_source(text, *moment, register_bit(from), LINK_LIMIT);
}

struct fetched add_fetched(struct text *text, const struct recording *recording, uint32_t stamp)
{
    struct moment then;
    if (!stamp)
        return NOTHING;
    moment_at(&then, recording, stamp - 1);
    return add_operand_source(text, &then);
}

struct fetched add_address_source(struct text *text, const struct moment *moment)
{
    return moment->instruction
               ? add_source(text, *moment, address_registers(moment->instruction), LINK_LIMIT)
               : NOTHING;
}

/* Whether the coming instruction puts an argument on the stack. */
static bool stores_argument(const struct recording *recording, uint32_t step)
{
    struct moment moment;
    struct operand bytes;
    struct location at;
    moment_at(&moment, recording, step);
    if (moment.instruction->operation == OPERATION_PUSH)
        return true;
    unsigned base = moment.instruction->accesses->base;
    if (!operand_find(&bytes, &moment, ACCESS_WRITE) || base == REG_NONE || base == REG_BP ||
        moment.state.general[base] != moment.state.general[REG_SP])
        return false;
    locate(&at, &moment, bytes.address);
    return !at.variable;
}

uint32_t passed_to(const struct recording *recording, uint32_t step)
{
    struct own_steps steps;
    uint32_t holders = 0; /* the registers that have it */
    bool is_stored = false;
    own_steps_begin(&steps, recording, step);
    while (steps.instruction && !is_jump(steps.instruction)) {
        const struct map_transfer *transfer = &steps.instruction->transfer;
        uint32_t to = register_bit(transfer->to.place), from = register_bit(transfer->from.place);
        bool is_copy = transfer->kind == TRANSFER_COPY;
        if (steps.instruction->operation == OPERATION_CALL)
            return is_stored || (WORD == 8 && holders & ~register_bit(REG_AX)) ? steps.at.index
                                                                               : NO_STEP;
        if (is_copy && (steps.at.index == step || holders & from)) {
            if (!to && !stores_argument(recording, steps.at.index))
                break;
            holders |= to;
            is_stored |= !to;
        } else if (holders & (from | register_bit(transfer->other.place) |
                              address_registers(steps.instruction) |
                              (transfer->kind > TRANSFER_ADDRESS ? to : 0))) {
            break;
        } else {
            holders &= ~(to | transfer->changes);
        }
        if ((!holders && !is_stored) || !own_steps_next(&steps))
            break;
    }
    return NO_STEP;
}

uint32_t next_call(const struct recording *recording, uint32_t step)
{
    struct own_steps steps;
    own_steps_begin(&steps, recording, step);
    while (steps.instruction && steps.instruction->operation != OPERATION_CALL)
        if (is_jump(steps.instruction) || !own_steps_next(&steps))
            return NO_STEP;
    return steps.instruction ? steps.at.index : NO_STEP;
}

/* On x86-64, al counts such arguments of a function with `...`. On i386 a double may be pushed in
 * halves, the lower one last. */
struct fetched add_float_argument(struct text *text, const struct recording *recording,
                                  uint32_t call)
{
    struct moment then;
    struct operand bytes;
    size_t length = text->length;
    moment_at(&then, recording, call);
    bool is_passed = WORD == 8 && (uint8_t)then.state.general[REG_AX];
    while (moment_back(&then) && then.instruction->operation != OPERATION_CALL &&
           !is_jump(then.instruction)) {
        bool is_push = WORD == 4 && then.instruction->operation == OPERATION_PUSH;
        if (operand_find(&bytes, &then, ACCESS_WRITE)) {
            if (!stores_argument(recording, then.step))
                break;
            is_passed |= WORD == 4 && then.instruction->accesses->flags & ACCESS_FLOAT;
        }
        if (!(is_passed || is_push) || !operand_find(&bytes, &then, ACCESS_READ))
            continue;
        bytes.size = is_push ? sizeof(double) : bytes.size;
        struct fetched fetched = add_bytes(text, &then, bytes, LINK_LIMIT);
        if (fetched.type != MAP_NONE && recording->map.types[fetched.type].kind == TYPE_FLOAT)
            return fetched;
        text_truncate(text, length);
    }
    return NOTHING;
}
