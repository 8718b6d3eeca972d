#include "lib/check/objects/binding.h"

enum evidence { TOLD_BY_COMPILER, SEEN_PLAIN, SEEN_INDEXED };

static bool is_fresh_room(const struct pass *pass, word_t sp)
{
    const struct object *room = pass->reserved ? object_at(pass, pass->reserved) : NULL;
    return room && room->kind == OBJECT_UNSETTLED && room->address == sp &&
           room->call == pass->top->index;
}

void pointer_in(const struct pass *pass, unsigned reg, struct value *value)
{
    word_t word = pass->step.before.general[reg], sp = pass->step.before.general[REG_SP];
    *value = pass->registers[reg];
    if ((reg != REG_SP && reg != REG_BP) || !is_plain(pass->top) || value->object ||
        word - sp > pass->top->call->cfa - sp)
        return;
    *value = (struct value){.is_frame = true, .anchor = word, .kept = value->kept};
    if (reg == REG_SP && is_fresh_room(pass, sp))
        *value = (struct value){.object = pass->reserved};
}

/* A nested function reaches all that it captures through one pointer, and a variadic one may walk
 * from its last parameter to the next. */
static bool may_be_left(const struct map *map, uint32_t function,
                        const struct map_variable *variable)
{
    if (variable->flags & VARIABLE_PARAMETER && map->functions[function].flags & FUNCTION_VARIADIC)
        return true;
    for (uint32_t i = 0; i < map_count(map, MAP_FUNCTIONS); i++)
        if (map->functions[i].parent == function)
            return true;
    return variable->flags & VARIABLE_ARTIFICIAL;
}

/* Of kind OBJECT_NONE if the address names no variable that its pointers must stay in. */
static struct object find_meant(const struct pass *pass, word_t anchor, enum evidence evidence)
{
    const struct map *map = &pass->recording->map;
    struct object object = variable_object_at(pass, anchor);
    bool is_start = anchor == object.address;
    if (object.kind == OBJECT_VARIABLE &&
        (object.call != pass->top->index || map->variables[object.row].bound.count ||
         may_be_left(map, pass->top->call->function, &map->variables[object.row])))
        object.kind = OBJECT_NONE;
    if (!is_aggregate(map, &object) && (!is_start || evidence == SEEN_INDEXED))
        object.kind = OBJECT_NONE;
    object.is_inferred = evidence != TOLD_BY_COMPILER;
    if (object.kind == OBJECT_GLOBAL && object.is_inferred && map->globals[object.row].has_label)
        object.kind = OBJECT_NONE;
    object.is_from_start = is_start;
    return object;
}

/* An instruction means the same variable each time, so that is looked up once. */
static uint32_t object_meant(struct pass *pass, unsigned operand, word_t anchor, bool is_global,
                             enum evidence evidence)
{
    struct meant *meant = &pass_site(pass)->meant[operand];
    word_t key = is_global ? anchor : anchor - pass->step.before.general[REG_BP];
    if (!meant->has_key || meant->key != key) {
        struct object object = find_meant(pass, anchor, evidence);
        *meant = (struct meant){key, anchor - object.address,
                                object.kind ? object_add(pass, object) : NO_OBJECT, true};
    }
    if (meant->object && !is_global && object_at(pass, meant->object)->call != pass->top->index) {
        struct object object = *object_at(pass, meant->object);
        object.address = anchor - meant->offset;
        object.call = pass->top->index;
        meant->object = object_add(pass, object);
    }
    return meant->object;
}

static enum evidence evidence_of(const struct value *value)
{
    return value->is_indexed ? SEEN_INDEXED : SEEN_PLAIN;
}

void bind_local(struct pass *pass, unsigned operand, struct value *value)
{
    if (pass->step.instruction->flags & INSTRUCTION_PROLOGUE)
        return;
    value->object = object_meant(pass, operand, value->anchor, false, evidence_of(value));
    value->is_frame = !value->object && !value->is_indexed;
}

void pass_on(struct pass *pass, struct value *value)
{
    if (value->is_frame && value->is_indexed)
        bind_local(pass, FOR_VALUE, value);
}

void bind_global(struct pass *pass, unsigned operand, struct value *value, word_t anchor)
{
    const struct map *map = &pass->recording->map;
    uint32_t count = map_count(map, MAP_GLOBALS);
    if (!count || !is_plain(pass->top) || pass->step.instruction->transfer.fact ||
        anchor < map->base + map->globals[0].place ||
        anchor - map->base > map->globals[count - 1].place + map->globals[count - 1].size)
        return;
    value->object = object_meant(pass, operand, anchor, true, evidence_of(value));
    value->anchor = anchor;
    value->loaded = value->object ? 0 : value->loaded;
}

void keep_for_facts(struct pass *pass)
{
    const struct map_instruction *instruction = pass->step.instruction;
    const word_t *general = pass->step.before.general;
    if (instruction->transfer.keeps_index) {
        pass_site(pass)->index = (int32_t)general[instruction->transfer.keeps_index - 1];
        pass_site(pass)->index_call = pass->top->index;
    }
    for (unsigned reg = 0;
         instruction->flags & INSTRUCTION_BEGINS_STATEMENT && reg < GENERAL_REGISTERS; reg++)
        if (pass->registers[reg].object)
            pass->registers[reg].anchor = general[reg];
}

/* An array that is not inside the object is no place to be: the object's own bounds then tell. */
static void narrow(const struct pass *pass, const struct map_array *array, word_t from,
                   struct object *object)
{
    const struct map *map = &pass->recording->map;
    const struct site *keeper = &pass->sites[array->index];
    if (array->stride && keeper->index_call != pass->top->index)
        return; /* another thread or a handler has run the same code meanwhile */
    word_t start = from + (word_t)((int64_t)keeper->index * array->stride + array->offset);
    const struct map_member *member = &map->members[array->member];
    const struct map_type *type = &map->types[member->type];
    word_t size = type->size;
    if (array->bound) {
        word_t slot = pass->step.before.general[REG_BP] + (word_t)(signed_word_t)array->bound;
        uint32_t highest =
            (uint32_t)history_word(&pass->recording->history, pass->step.number, slot);
        size = (word_t)MIN(((uint64_t)highest + 1) * map->types[type->element].size, UINT32_MAX);
    }
    if (object_holds(object, start, size) && (member->name || size < object_size(object))) {
        object->member = array->member;
        object->member_size = (uint32_t)size;
        object->member_address = start;
    }
}

bool bind_access(struct pass *pass, uint32_t number, unsigned operand, struct value *pointer,
                 word_t address, struct object *object)
{
    const struct map *map = &pass->recording->map;
    const struct map_fact *fact = &map->facts[number - 1];
    if (fact->root == ROOT_LITERAL) {
        struct meant *meant = &pass_site(pass)->meant[operand];
        if (!meant->object)
            meant->object = object_add(pass, object_new(OBJECT_LITERAL, address, fact->size));
        *pointer = (struct value){meant->object, pointer->made, .anchor = address};
    } else if (fact->root != ROOT_POINTER) {
        word_t start = fact->root == ROOT_IMAGE
                           ? map->base + (uint32_t)fact->start
                           : pass->step.before.general[REG_BP] + (word_t)(signed_word_t)fact->start;
        uint32_t meant =
            object_meant(pass, operand, start, fact->root == ROOT_IMAGE, TOLD_BY_COMPILER);
        *pointer = (struct value){meant, pointer->made, .kept = pointer->kept, .anchor = start};
    }
    if (!object_of(pass, pointer))
        return false;
    *object = *object_of(pass, pointer);

    /* A pointer to a first member may be cast back to its struct. */
    if (fact->root == ROOT_POINTER && object_size(object) < (uint32_t)fact->start)
        object->member = MAP_NONE;
    for (const struct map_array *array = fact->arrays; array < fact->arrays + MAP_ARRAYS; array++)
        if (array->member != MAP_NONE)
            narrow(pass, array, array->is_backward ? address : pointer->anchor, object);
    return true;
}

void bind_value(struct pass *pass, uint32_t fact, struct value *pointer, word_t address)
{
    struct site *site = pass_site(pass);
    struct object object;
    if (!bind_access(pass, fact, FOR_VALUE, pointer, address, &object) ||
        is_same_part(&object, object_of(pass, pointer)))
        return;
    if (!site->member || !is_same_part(&object, object_at(pass, site->member)))
        site->member = object_add(pass, object);
    pointer->object = site->member;
}

/* GCC's account has no casts of addresses, so `(struct file *)f.name` looks like `f.name`. The type
 * of the variable that holds the pointer tells them apart. */
void widen_first_member(struct pass *pass, struct value *pointer, word_t from)
{
    const struct map *map = &pass->recording->map;
    const struct object *part = object_of(pass, pointer);
    if (!part || part->member == MAP_NONE || !map->members[part->member].whole ||
        pointer->anchor != part->member_address)
        return;
    struct site *site = pass_site(pass);
    if (!site->has_holder) {
        struct object holder = variable_object_at(pass, from);
        uint32_t type = object_type(map, &holder);
        uint32_t pointee = map_is_pointer(map, type) ? map->types[type].element : MAP_NONE;
        const struct map_type *array = &map->types[map->members[part->member].type];
        site->keeps_member = pointee != MAP_NONE && map->types[pointee].size &&
                             map->types[pointee].size <= map->types[array->element].size;
        site->has_holder = true;
    }
    if (site->keeps_member)
        return;
    struct object whole = *part;
    whole.member = MAP_NONE;
    if (!site->member || !is_same_part(&whole, object_at(pass, site->member)))
        site->member = object_add(pass, whole);
    pointer->object = site->member;
}

struct value bind_reserved(struct pass *pass, const struct value *size, word_t amount)
{
    bool is_known = size->is_rounded && amount - size->anchor < 2 * STACK_ALIGNMENT;
    struct object object = object_new(OBJECT_UNSETTLED, pass->step.before.general[REG_SP] - amount,
                                      is_known ? size->anchor : 0);
    object.call = pass->top->index;
    object.born = pass->step.number;
    pass->reserved = object_add(pass, object);
    return (struct value){.object = pass->reserved, .made = pass_stamp(pass)};
}

void settle_reserved(struct pass *pass, const struct value *value, word_t pointer)
{
    const struct map *map = &pass->recording->map;
    struct object *object = value->object < FIRST_OBJECT ? NULL : object_at(pass, value->object);
    if (!object || object->kind != OBJECT_UNSETTLED || object->call != pass->top->index)
        return;
    struct object variable = variable_object_at(pass, pointer);
    if (variable.kind == OBJECT_VARIABLE && map->variables[variable.row].bound.count) {
        *object = variable;
        return;
    }
    struct map_span span = map->functions[pass->top->call->function].variables;
    for (uint32_t i = 0; i < span.count; i++)
        if (map->variables[span.first + i].bound.count)
            return;
    object->address = align_up(object->address, STACK_ALIGNMENT);
    object->kind = pointer == object->address && object->size ? OBJECT_ALLOCA : OBJECT_NONE;
}
