#include "lib/record/code.h"

static uint32_t code_size(const struct map *map)
{
    uint32_t count = map_count(map, MAP_INSTRUCTIONS);
    return count ? map->instructions[count - 1].place - map->instructions[0].place + 1 : 0;
}

uint64_t code_room(const struct map *map)
{
    return (code_size(map) + 1ull) * sizeof(struct map_instruction *);
}

void code_index(struct code *code, const struct map *map, void *room)
{
    const struct map_instruction *first = map->instructions;
    *code = (struct code){.size = code_size(map), .starts = memset(room, 0, code_room(map))};
    code->low = code->size ? map->base + first->place : 0;
    for (uint32_t i = 0; i < map_count(map, MAP_INSTRUCTIONS); i++)
        code->starts[first[i].place - first->place] = &first[i];
}

enum {
    OPCODE_RETURN_AND_POP = 0xc2,
    OPCODE_RETURN = 0xc3,
    OPCODE_CALL = 0xe8,
    OPCODE_GROUP_5 = 0xff, /* an indirect call when the next byte's middle field is 2 */
};

#define UNKNOWN                                                                                    \
    .flags = INSTRUCTION_OPAQUE | INSTRUCTION_FLOATING, .source = REG_NONE, .target = REG_NONE,    \
    .function = MAP_NONE, .transfer.to.place = OPERAND_NONE, .transfer.from.place = OPERAND_NONE,  \
    .transfer.other.place = OPERAND_NONE

const struct map_instruction no_instruction = {
    .operation = OPERATION_NOTHING, .source = REG_NONE, .target = REG_NONE, .function = MAP_NONE};

SELDOM const struct map_instruction *code_unknown(const uint8_t bytes[OPCODE_BYTES])
{
    static const struct map_instruction other = {.operation = OPERATION_OTHER, UNKNOWN};
    static const struct map_instruction call = {.operation = OPERATION_CALL, UNKNOWN};
    static const struct map_instruction ret = {.operation = OPERATION_RETURN, UNKNOWN};
    const uint8_t *opcode = bytes + (WORD == 8 && (bytes[0] & 0xf0) == 0x40); /* a REX prefix */
    if (opcode[0] == OPCODE_RETURN || opcode[0] == OPCODE_RETURN_AND_POP)
        return &ret;
    if (opcode[0] == OPCODE_CALL || (opcode[0] == OPCODE_GROUP_5 && (opcode[1] >> 3 & 7) == 2))
        return &call;
    return &other;
}
