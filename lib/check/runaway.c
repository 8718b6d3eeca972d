#include "lib/check/runaway.h"

/* The library's return is not recorded if no own code follows. But a fault above the return address
 * comes after it, and so does the end of a program whose last call was no exit. */
static bool has_come_back(const struct pass *pass)
{
    const struct recording *recording = pass->recording;
    const char *name = map_string(&recording->map, pass->step.instruction->callee);
    if (!pass->step.passage.is_unfinished || recording->cut)
        return false;
    if (recording->outcome.ending == ENDED_BY_FAULT)
        return recording->final_sp > pass->step.left->general[REG_SP];
    return recording->outcome.ending == ENDED_BY_EXIT && pass_site(pass)->routine &&
           strcmp(name + (*name == '_'), "exit") != 0;
}

/* The own instruction that the step went on behind, or NULL. */
static const struct map_instruction *passed_instruction(const struct pass *pass)
{
    const struct step *step = &pass->step;
    const struct map *map = &pass->recording->map;
    const struct map_instruction *instruction = step->instruction;
    word_t next = step->before.pc + instruction->length, reached = step->left->pc;
    if (instruction->function == MAP_NONE)
        return NULL;
    if (instruction->operation == OPERATION_CALL)
        return is_handwritten(pass->top) && !step->passage.is_astray &&
                       !map_instruction_at(map, next) && has_come_back(pass)
                   ? instruction
                   : NULL;
    const struct map_instruction *last = map_instruction_at(map, reached - 1);
    if (!last || map_instruction_at(map, reached))
        return NULL;
    if (instruction->operation == OPERATION_RETURN)
        return last->operation == OPERATION_CALL ? last : NULL;
    /* A label at the very end has the address of what the linker put next. */
    const struct map_symbol *symbol = map_symbol_at(map, reached);
    bool is_function = symbol && strcmp(map_string(map, symbol->name), "_fini") != 0;
    return (reached == next && instruction->operation != OPERATION_JUMP) || !is_function ? last
                                                                                         : NULL;
}

void note_runaway(struct pass *pass)
{
    struct recording *recording = pass->recording;
    const struct map_instruction *last = recording->runaway.last ? NULL : passed_instruction(pass);
    if (last)
        recording->runaway = (struct runaway){recording->map.base + last->place, pass->step.number};
}
