/* Reading a map (see map_format.h). map_open checks every string, index, span, register and enum
 * once, so that the rest of the kernel may follow them without looking. Types may still form
 * cycles and claim any size. Pointers stay valid as long as the map's bytes do. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/base/machine.h"
#include "lib/format/map_format.h"

struct map {
    const struct map_header *header;
    word_t base;
    const char *strings;
    const struct map_file *files;
    const uint32_t *lines;
    const struct map_section *sections;
    const struct map_function *functions;
    const struct map_instruction *instructions;
    const struct map_symbol *symbols;
    const struct map_scope *scopes;
    const struct map_variable *variables;
    const struct map_location *locations;
    const struct map_global *globals, *thread_locals;
    const struct map_type *types;
    const struct map_member *members;
    const struct map_fact *facts;
};

/* `file` is aligned to 8 bytes. Returns NULL, or what is wrong with it. */
const char *map_open(struct map *map, struct bytes file);

static inline uint32_t map_count(const struct map *map, enum map_table table)
{
    return map->header->tables[table].count;
}

static inline const char *map_string(const struct map *map, uint32_t string)
{
    return map->strings + string;
}

static inline bool is_jump(const struct map_instruction *instruction)
{
    return instruction->operation == OPERATION_JUMP || instruction->operation == OPERATION_BRANCH;
}

static inline bool map_is_kernel(const struct map *map)
{
    return map->header->flags & MAP_OF_KERNEL;
}

static inline bool map_is_pointer(const struct map *map, uint32_t type)
{
    return type != MAP_NONE && map->types[type].kind == TYPE_POINTER;
}

/* A higher-half kernel starts to run where it was loaded, and not where it was linked to be. This
 * is the linked address of such code, and any other address as it is. */
word_t map_linked(const struct map *map, word_t pc);

/* objdump shows the addresses of a position-independent program as if it were loaded at 0. This is
 * where such an address is in the run, and any other address as it is. */
word_t map_loaded(const struct map *map, word_t address);

/* The row that covers `address`, or NULL. An instruction is found at both of its addresses. */
const struct map_instruction *map_instruction_at(const struct map *map, word_t address);
const struct map_section *map_section_at(const struct map *map, word_t address);
const struct map_symbol *map_symbol_at(const struct map *map, word_t address);
const struct map_global *map_global_at(const struct map *map, word_t address);

/* The member of a struct that covers `offset`, unless it is a bit-field; else NULL. */
const struct map_member *map_member_at(const struct map *map, const struct map_type *type,
                                       uint32_t offset);

/* The text of a source line, counted from 1; NULL where the map does not have it. */
const char *map_source_line(const struct map *map, uint32_t file, uint32_t line);
