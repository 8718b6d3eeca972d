#include "lib/check/objects/methods.h"

#include "lib/record/variables.h"

/* The allocator keeps its own notes in a free block, and aborts when it is given that again. */
static bool is_refused(const struct pass *pass, const struct object *block)
{
    const struct recording *recording = pass->recording;
    return pass->step.passage.is_unfinished && recording->outcome.ending == ENDED_BY_SIGNAL &&
           history_stamp(&recording->history, pass->step.number, block->address + WORD, WORD) <=
               block->ended + 1;
}

void recall_freed(const struct pass *pass, struct value *pointer, word_t address, bool is_freeing)
{
    if (pointer->object || pointer->is_frame || !(pass->top->flags & FUNCTION_IN_CPP))
        return;
    uint32_t number = object_filed(pass, OBJECT_BLOCK, address);
    const struct object *block = number ? object_at(pass, number) : NULL;
    if (block && block->ended != NO_STEP &&
        (block->ended > pass->latest_allocation || (is_freeing && is_refused(pass, block))))
        pointer->object = number;
}

void doubt_kept(const struct pass *pass, const struct value *pointer, word_t address, unsigned size,
                struct value *value)
{
    const struct recording *recording = pass->recording;
    const struct object *holder = object_of(pass, pointer), *object = object_of(pass, value);
    if (holder ? holder->kind != OBJECT_ELEMENTS : is_among_frames(pass, address, 1))
        return;
    if (holder)
        value->unset = 0;
    if (object && object_has_ended(pass, object) && !map_section_at(&recording->map, address))
        value->object = NO_OBJECT;
    if (size == WORD && pass->latest_free > pass->latest_allocation)
        recall_freed(pass, value, history_word(&recording->history, pass->step.number, address),
                     false);
}

/* Constructors and destructors may run just outside the code of their variable's block. */
bool check_referent(struct pass *pass, const struct value *pointer, word_t address,
                    enum finding_detail detail)
{
    struct value known = *pointer;
    if (detail == FOUND_AS_THIS)
        recall_freed(pass, &known, address, false);
    const struct object *object = object_of(pass, &known);
    suspect_pointer(pass, pointer, address, 1);
    if (object && object->kind == OBJECT_VARIABLE && address - object->address < object->size &&
        recording_call(pass->recording, object->call)->end > pass->step.number)
        return true;
    return !object || check_reach(pass, &known, object, (struct reach){address, 1, false, detail});
}

/* One mistake is one finding, so the method gets a wrong `this` without its object. */
void check_this(struct pass *pass, const struct map_function *callee)
{
    const struct history *history = &pass->recording->history;
    const struct map *map = &pass->recording->map;
    const struct map_variable *self = this_of(map, callee);
    if (!self || !is_plain_code(callee->flags))
        return;
    const struct map_location *place = &map->locations[self->incoming.first];
    word_t slot = pass->step.before.general[REG_SP] + (word_t)place->offset, address;
    struct value value;
    if (place->where == WHERE_CFA) {
        shadow_load(&pass->memory, slot, WORD, &value);
        address = history_word(history, pass->step.number, slot);
    } else {
        value = pass->registers[place->reg];
        address = pass->step.before.general[place->reg];
    }
    struct object *block = object_of(pass, &value);
    uint32_t class = map->types[self->type].element;
    if (block && block->kind == OBJECT_BLOCK && address == block->address && class != MAP_NONE &&
        map->types[class].size == block->size)
        object_at(pass, block->row)->container = class;
    if (block && block->kind == OBJECT_BLOCK && object_has_ended(pass, block) &&
        is_destructor(map_string(map, callee->name))) {
        struct finding finding = finding_about(pass, FINDING_BAD_FREE, &value, block,
                                               (struct reach){address, .detail = FOUND_AS_THIS});
        findings_add(&pass->recording->findings, &finding);
    } else if (check_referent(pass, &value, address, FOUND_AS_THIS)) {
        return;
    }
    if (place->where == WHERE_CFA)
        shadow_fill(&pass->memory, slot, WORD, BYTE_SET, value.made);
    else
        pass->registers[place->reg].object = NO_OBJECT;
}

void bind_this(struct pass *pass)
{
    const struct map *map = &pass->recording->map;
    const struct call *call = pass->top->call;
    const struct map_variable *self = this_of(map, &map->functions[call->function]);
    if (!self)
        return;
    word_t address = this_at_entry(pass->recording, call);
    struct object global = variable_object_at(pass, address);
    if (global.kind != OBJECT_GLOBAL || global.address != address ||
        !is_destructor(map_string(map, map->functions[call->function].name)))
        return;
    const struct map_location *place = &map->locations[self->incoming.first];
    struct value value = unknown_value(0);
    value.object = object_add(pass, global);
    if (place->where == WHERE_CFA)
        shadow_store(&pass->memory, call->cfa + (word_t)place->offset, WORD, &value);
    else
        pass->registers[place->reg] = value;
}
