#include "tools/map/instruction.h"

unsigned register_from_zydis(ZydisRegister reg)
{
    ZydisRegister widest = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    if (widest >= ZYDIS_REGISTER_RAX && widest <= ZYDIS_REGISTER_R15)
        return REG_AX + (widest - ZYDIS_REGISTER_RAX);
    if (widest >= ZYDIS_REGISTER_ZMM0 && widest <= ZYDIS_REGISTER_ZMM15)
        return REG_XMM0 + (widest - ZYDIS_REGISTER_ZMM0);
    return reg == ZYDIS_REGISTER_ST0 ? REG_ST0 : REG_NONE;
}

uint32_t fixed_operand(const struct image *image, const struct map_instruction *row)
{
    const struct map_access *access = &row->accesses[0];
    if (!row->access_count || access->base != REG_NONE)
        return MAP_NONE;
    uint32_t value = access->displacement;
    return access->flags & ACCESS_RELATIVE ? value : image_place(image, value);
}

uint32_t instruction_mention(const struct image *image, const struct instruction *instruction)
{
    uint32_t place = fixed_operand(image, &instruction->row);
    if (place == MAP_NONE && instruction->has_immediate && image->link_base == image->run_base)
        return image_place(image, (uint32_t)instruction->immediate);
    return place;
}
