/* Where a call's variables are. The checks and the frame labels both ask here. */
#pragma once

#include "lib/record/recording.h"

/* A call at one of its own steps: for an outer frame, the step that is still in progress. */
struct activation {
    const struct recording *recording;
    const struct call *call;
    uint32_t step;
    struct state state;  /* before that step */
    struct state anchor; /* at the end of the prologue, if that is not after `step` */
};

void activation_at(struct activation *activation, const struct recording *recording,
                   const struct call *call, uint32_t step);

/* The call's variables, parameters first; `*count` may be 0. */
const struct map_variable *activation_variables(const struct activation *activation,
                                                uint32_t *count);

static inline bool is_destructor(const char *name)
{
    while (*name && !starts_with(name, "::~"))
        name++;
    return *name;
}

static inline bool is_this(const struct map *map, const struct map_variable *variable)
{
    return variable->flags & VARIABLE_ARTIFICIAL &&
           strcmp(map_string(map, variable->name), "this") == 0;
}

/* The parameter `this`; NULL for a function that is no method. */
const struct map_variable *this_of(const struct map *map, const struct map_function *function);

/* Its value, for a call of a method. */
word_t this_at_entry(const struct recording *recording, const struct call *call);

/* The first address above the stack arguments that a call declares. */
word_t call_declared_end(const struct recording *recording, const struct call *call);

/* The same in two parts, so that no step need look at thousands: those that the map has not sorted
 * by address, and of the others those with a byte in [low, high). */
const struct map_variable *unsorted_variables(const struct activation *activation, uint32_t *count);
const struct map_variable *sorted_variables(const struct activation *activation, word_t low,
                                            word_t high, uint32_t *count);

static inline bool pc_is_in(const struct activation *activation, uint32_t low, uint32_t high)
{
    word_t place = map_linked(&activation->recording->map, activation->state.pc) -
                   activation->recording->map.base;
    return place >= low && place < high;
}

bool block_is_open(const struct activation *activation, uint32_t block);

static inline bool variable_in_scope(const struct activation *activation,
                                     const struct map_variable *variable)
{
    return variable->block == 0 || block_is_open(activation, variable->block);
}

/* Whether it has one place for good. Other variables may be said to lie there too, for a while,
 * since the optimiser knows them to have the same value. */
static inline bool owns_its_bytes(const struct map *map, const struct map_variable *variable)
{
    return !variable->locations.count || map->locations[variable->locations.first].high == MAP_NONE;
}

/* A variable, or one piece of it, in memory. */
struct extent {
    word_t address;
    uint32_t size;
    uint32_t offset; /* of this piece in the variable */
    bool is_whole;
};

/* Empty until the prologue has fixed the sorted variables' places. */
struct extent sorted_extent(const struct activation *activation,
                            const struct map_variable *variable);

/* Whether a row of the variable's locations holds at the activation's pc. */
static inline bool location_applies(const struct activation *activation,
                                    const struct map_location *location)
{
    return pc_is_in(activation, location->low, location->high);
}

/* Each of these is false if the row depends on something that has not been set yet. */

/* The memory that a row names, before any indirection. */
bool location_place(const struct activation *activation, const struct map_location *location,
                    word_t *address);

/* The word that a row holds, plus its `then`. */
bool location_word(const struct activation *activation, const struct map_location *location,
                   word_t *word);

/* Where the variable starts, by that row. */
bool location_address(const struct activation *activation, const struct map_location *location,
                      word_t *address);

/* Also false if the row is not in memory, or if it is a VLA's whose size is not known now. */
bool location_extent(const struct activation *activation, const struct map_variable *variable,
                     const struct map_location *location, struct extent *extent);

/* Sets those of a VLA's counts that its bounds give at the activation's pc. */
void variable_counts(const struct activation *activation, const struct map_variable *variable,
                     uint32_t counts[MAP_DIMENSIONS]);

/* The size of a VLA of type `index` with these counts; 0 if one that it needs is 0. The second is
 * also 0 for one that no stack can hold. */
uint64_t array_bytes(const struct map *map, uint32_t index, const uint32_t counts[MAP_DIMENSIONS]);
uint32_t array_size(const struct map *map, uint32_t index, const uint32_t counts[MAP_DIMENSIONS]);

/* The bits that a call was given for a parameter. False unless it is a number or a pointer. */
bool passed_number(const struct recording *recording, const struct call *call,
                   const struct map_variable *parameter, uint64_t *number);

/* The variable in scope that covers `address`, with its extent; NULL if there is none. */
const struct map_variable *variable_at(const struct activation *activation, word_t address,
                                       struct extent *extent);

/* Writes up to this stamp were not to the call's variables: unoptimised code sets none before its
 * prologue ends, though it may push a register just to make room for them. */
static inline uint32_t variables_birth(const struct recording *recording, const struct call *call)
{
    bool is_plain = !(call_flags(recording, call) & FUNCTION_OPTIMIZED);
    return is_plain && call->body != NO_STEP ? call->body : call->first;
}

static inline bool is_variable_length(const struct map_type *type)
{
    return type->kind == TYPE_ARRAY && !type->size && type->element != MAP_NONE;
}

/* An array without a length has what is left of a struct's room, but only as its last member. */
static inline bool is_empty_array(const struct map *map, const struct map_type *whole,
                                  const struct map_member *member)
{
    return is_variable_length(&map->types[member->type]) && whole->kind == TYPE_STRUCT &&
           member != &map->members[whole->members.first + whole->members.count - 1];
}

static inline bool is_scalar(const struct map_type *type)
{
    return type->kind != TYPE_OPAQUE && type->kind < TYPE_ARRAY;
}
