/* Every reference in a map that opens can be followed blindly. */
#include "lib/format/map.h"
#include "tests/fuzz/fuzz.h"

static struct bytes file;
static struct map map;

#define FOLLOW(table, index) expect_inside(file, &map.table[index], sizeof *map.table)

static void follow_string(uint32_t string)
{
    expect_inside(file, map_string(&map, string), strlen(map_string(&map, string)) + 1);
}

static void follow_type(uint32_t index)
{
    const struct map_type *type = &map.types[index];
    follow_string(type->before);
    follow_string(type->after);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER)
        FOLLOW(types, type->element);
    for (uint32_t i = 0; i < type->members.count; i++) {
        const struct map_member *member = &map.members[type->members.first + i];
        follow_string(member->name);
        if (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION)
            FOLLOW(types, member->type);
    }
}

static void follow_locations(struct map_span span)
{
    for (uint32_t i = 0; i < span.count; i++) {
        const struct map_location *location = &map.locations[span.first + i];
        if (location->where >= WHERE_BASED && location->where <= WHERE_REGISTER)
            assert(register_name(location->reg));
    }
}

static void follow_function(const struct map_function *function)
{
    follow_string(function->name);
    if (function->result != MAP_NONE)
        follow_type(function->result);
    if (function->parent != MAP_NONE)
        FOLLOW(functions, function->parent);
    for (uint32_t i = 0; i < function->scopes.count; i++)
        follow_string(map.scopes[function->scopes.first + i].inlined);
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const struct map_variable *variable = &map.variables[function->variables.first + i];
        follow_string(variable->name);
        follow_type(variable->type);
        follow_locations(variable->locations);
        follow_locations(variable->incoming);
        follow_locations(variable->bound);
    }
}

static void follow_address(uintptr_t address)
{
    const struct map_section *section = map_section_at(&map, address);
    const struct map_symbol *symbol = map_symbol_at(&map, address);
    const struct map_global *global = map_global_at(&map, address);
    follow_string(section ? section->name : 0);
    follow_string(symbol ? symbol->name : 0);
    follow_string(global ? global->name : 0);
    if (global && global->type != MAP_NONE)
        follow_type(global->type);
}

static void follow_instruction(const struct map_instruction *instruction)
{
    assert(map_instruction_at(&map, map.base + instruction->place)->place == instruction->place);
    FOLLOW(functions, instruction->function);
    follow_string(instruction->att);
    follow_string(instruction->intel);
    follow_string(instruction->callee);
    const char *line = map_source_line(&map, instruction->file, instruction->line);
    if (line)
        expect_inside(file, line, strlen(line) + 1);
    for (unsigned i = 0; i < instruction->access_count; i++)
        if (instruction->accesses[i].base != REG_NONE)
            assert(register_name(instruction->accesses[i].base));
    follow_address(map.base + instruction->place);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    file = (struct bytes){data, size};
    if (map_open(&map, file))
        return 0;
    follow_string(map.header->name);
    for (uint32_t i = 0; i < map_count(&map, MAP_FUNCTIONS); i++)
        follow_function(&map.functions[i]);
    for (uint32_t i = 0; i < map_count(&map, MAP_INSTRUCTIONS); i++)
        follow_instruction(&map.instructions[i]);
    for (uint32_t i = 0; i < map_count(&map, MAP_GLOBALS); i++)
        follow_address(map.base + map.globals[i].place);
    for (uint32_t i = 0; i < map_count(&map, MAP_SYMBOLS); i++)
        follow_address(map.base + map.symbols[i].place);
    return 0;
}
