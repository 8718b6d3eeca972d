#include "lib/explain/memory/search.h"

#include "lib/explain/frames/declaration.h"
#include "lib/explain/words/held.h"
#include "lib/record/moment/own_steps.h"

#define NESTING_LIMIT 8u

static bool holds_pointer(const struct map *map, uint32_t index, unsigned depth, unsigned *work)
{
    if (index == MAP_NONE || depth > NESTING_LIMIT || !*work)
        return false;
    --*work;
    const struct map_type *type = &map->types[index];
    if (type->kind == TYPE_ARRAY)
        return holds_pointer(map, type->element, depth + 1, work);
    for (uint32_t i = 0; i < type->members.count && !is_scalar(type); i++)
        if (holds_pointer(map, map->members[type->members.first + i].type, depth + 1, work))
            return true;
    return type->kind == TYPE_POINTER;
}

bool has_pointers(const struct map *map, uint32_t type)
{
    return holds_pointer(map, type, 0, &(unsigned){ELEMENTS_SEARCHED});
}

bool is_flexible(const struct map *map, uint32_t type)
{
    if (type == MAP_NONE || map->types[type].kind != TYPE_STRUCT || !map->types[type].members.count)
        return false;
    struct map_span members = map->types[type].members;
    uint32_t last = map->members[members.first + members.count - 1].type;
    return last != MAP_NONE && is_variable_length(&map->types[last]);
}

static void search_word(struct pointer_search *search, word_t address, uint32_t type, bool is_guess)
{
    word_t target = moment_word(search->moment, address);
    if (target >= PAGE_SIZE)
        search->found(search, (struct pointer){address, target, type, REG_NONE, is_guess});
}

struct place {
    word_t address, size;
    unsigned depth;
    bool is_guess;
};

static void search_value(struct pointer_search *search, uint32_t index, struct place place);

static void search_elements(struct pointer_search *search, uint32_t type, struct place place)
{
    const struct map *map = &search->moment->recording->map;
    word_t stride = type == MAP_NONE ? WORD : map->types[type].size;
    if (!stride || (type != MAP_NONE && !has_pointers(map, type)))
        return;
    for (word_t i = 0; i < MIN(place.size / stride, ELEMENTS_SEARCHED) && search->work; i++)
        search_value(
            search, type,
            (struct place){place.address + i * stride, stride, place.depth + 1, place.is_guess});
}

static void search_members(struct pointer_search *search, const struct map_type *type,
                           struct place place)
{
    const struct map *map = &search->moment->recording->map;
    for (uint32_t i = 0; i < type->members.count; i++) {
        const struct map_member *member = &map->members[type->members.first + i];
        word_t offset = (word_t)(member->value / 8);
        if (member->type == MAP_NONE || offset >= place.size || is_empty_array(map, type, member))
            continue;
        word_t size = map->types[member->type].size, rest = place.size - offset;
        search_value(search, member->type,
                     (struct place){place.address + offset, size ? MIN(size, rest) : rest,
                                    place.depth + 1, place.is_guess || type->kind == TYPE_UNION});
    }
}

static void search_value(struct pointer_search *search, uint32_t index, struct place place)
{
    const struct map *map = &search->moment->recording->map;
    if (!search->work || place.depth > NESTING_LIMIT || place.size < WORD)
        return;
    search->work--;
    if (index == MAP_NONE) {
        search_word(search, place.address, MAP_NONE, true);
        return;
    }
    const struct map_type *type = &map->types[innermost_row(map, index)];
    if (type->kind == TYPE_POINTER)
        search_word(search, place.address, type->element, place.is_guess);
    else if (type->kind == TYPE_ARRAY || type->kind == TYPE_OPAQUE)
        search_elements(search, type->element, place);
    else if (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION)
        search_members(search, type, place);
}

void search_values(struct pointer_search *search, uint32_t type, word_t address, word_t size)
{
    const struct map *map = &search->moment->recording->map;
    bool is_one = type != MAP_NONE && (map->types[type].size >= size || !map->types[type].size ||
                                       is_flexible(map, type));
    (is_one ? search_value : search_elements)(search, type,
                                              (struct place){address, size, 0, false});
}

static void search_variable(struct pointer_search *search, const struct frame *frame,
                            const struct map_variable *variable)
{
    const struct activation *activation = &frame->activation;
    const struct recording *recording = activation->recording;
    for (uint32_t i = 0; i < variable->locations.count; i++) {
        const struct map_location *location =
            &recording->map.locations[variable->locations.first + i];
        struct extent extent;
        if (location_applies(activation, location) &&
            location_extent(activation, variable, location, &extent) && extent.is_whole &&
            extent.address - frame->low < frame->high - frame->low)
            search_values(search, variable->type, extent.address, extent.size);
    }
}

/* Any code but the plainest also keeps pointers where no variable is. */
void search_frame(struct pointer_search *search, const struct frame *frame)
{
    const struct call *call = frame->activation.call;
    uint32_t count;
    const struct map_variable *variables = activation_variables(&frame->activation, &count);
    for (uint32_t i = 0; i < count; i++)
        if (variable_in_scope(&frame->activation, &variables[i]))
            search_variable(search, frame, &variables[i]);
    if (is_plain_code(call_flags(frame->moment->recording, call)))
        return;
    word_t low = align_up(frame->low, WORD);
    search_values(search, MAP_NONE, call->cfa, frame->high - call->cfa);
    search_values(search, MAP_NONE, low, call->cfa - MIN(low, call->cfa));
}

void search_globals(struct pointer_search *search)
{
    FOR_EACH_GLOBAL (global, search->moment, 0)
        search_values(search, global.row->type, global.address, global.row->size);
}

static void search_register(struct pointer_search *search, unsigned reg, uint32_t type)
{
    const struct map *map = &search->moment->recording->map;
    bool is_typed = map_is_pointer(map, type);
    word_t target = search->moment->state.general[reg];
    if (target && (is_typed || type == MAP_NONE))
        search->found(search,
                      (struct pointer){0, target, is_typed ? map->types[type].element : MAP_NONE,
                                       (uint8_t)reg, !is_typed});
}

/* The result that the coming instructions carry, as it is, to the call's RET. */
static void search_leaving_result(struct pointer_search *search)
{
    const struct moment *now = search->moment;
    struct own_steps steps;
    own_steps_begin(&steps, now->recording, now->step);
    do {
        if (!steps.instruction || steps.instruction->operation == OPERATION_CALL)
            return;
        uint32_t result = now->recording->map.functions[steps.instruction->function].result;
        if (steps.instruction->operation == OPERATION_RETURN && result != MAP_NONE)
            search_register(search, REG_AX, result);
    } while (own_steps_next(&steps) && !steps.has_looped &&
             steps.at.state.general[REG_AX] == now->state.general[REG_AX]);
}

/* The result of the latest call. One that the line of that call has not used is thrown away. */
static void search_arrived_result(struct pointer_search *search)
{
    const struct moment *now = search->moment;
    const struct recording *recording = now->recording;
    for (struct moment then = *now;
         now->instruction && then.state.general[REG_AX] == now->state.general[REG_AX];) {
        uint32_t arrival = then.step;
        if (!moment_back(&then) || then.instruction->line != now->instruction->line)
            return;
        if (then.instruction->operation != OPERATION_CALL)
            continue;
        const struct map_instruction *last = step_instruction(recording, arrival - 1);
        if (step_ran_library(recording, arrival - 1))
            search_register(search, REG_AX, MAP_NONE);
        else if (last && recording->map.functions[last->function].result != MAP_NONE)
            search_register(search, REG_AX, recording->map.functions[last->function].result);
        return;
    }
}

void search_registers(struct pointer_search *search)
{
    struct frame frame;
    struct held held[HELD_LIMIT];
    if (!frame_innermost(&frame, search->moment))
        return;
    for (unsigned i = 0, count = frame_held(&frame, held); i < count; i++) {
        unsigned reg = held[i].registers[0];
        if (held[i].variable && reg < GENERAL_REGISTERS &&
            search->moment->state.general[reg] == *(const loose_word *)held[i].bytes)
            search_register(search, reg, held[i].variable->type);
    }
    search_arrived_result(search);
    search_leaving_result(search);
    bool is_plain = is_plain_code(call_flags(search->moment->recording, frame.activation.call));
    for (unsigned reg = 0; reg < GENERAL_REGISTERS && !is_plain; reg++)
        search_register(search, reg, MAP_NONE);
}
