/* Follows x86-64's argument registers from a function's entry to the instructions that use them.
 * That gives the arguments of a function without debug information, and the stores with which a
 * variadic function keeps its unnamed ones for va_arg. */
#include "tools/map/code/code.h"

enum { FLOAT_ARGUMENTS = 8 };

static const uint8_t integer_arguments[] = {REG_DI, REG_SI, REG_DX, REG_CX, REG_R8, REG_R9};

static unsigned argument_register(unsigned index)
{
    return index < sizeof integer_arguments ? integer_arguments[index]
                                            : REG_XMM0 + index - sizeof integer_arguments;
}

#define ARGUMENT_REGISTERS (sizeof integer_arguments + FLOAT_ARGUMENTS)

struct walk {
    uint32_t function;
    /* For each instruction, the registers that some path brings to it unchanged from the entry. */
    GHashTable *fresh;
    GPtrArray *pending;
};

static void reach(struct walk *walk, struct instruction *instruction, uint32_t registers)
{
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(walk->fresh, instruction));
    if (!instruction || instruction->row.function != walk->function || !(registers & ~known))
        return;
    g_hash_table_insert(walk->fresh, instruction, GUINT_TO_POINTER(known | registers));
    g_ptr_array_add(walk->pending, instruction);
}

GHashTable *arrivals_unchanged(const struct code *code, const struct function *function,
                               uint32_t registers, bool passes_calls)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    struct instruction *first = code_instruction(code, function->first);
    struct walk walk = {first->row.function, g_hash_table_new(NULL, NULL), pending};
    reach(&walk, first, registers);
    while (pending->len) {
        const struct instruction *instruction = g_ptr_array_steal_index(pending, pending->len - 1);
        if (instruction->row.operation == OPERATION_CALL && !passes_calls)
            continue;
        registers =
            GPOINTER_TO_UINT(g_hash_table_lookup(walk.fresh, instruction)) & ~instruction->changes;
        reach(&walk, code_instruction_at(code, instruction->destination), registers);
        if (!instruction->ends_flow)
            reach(&walk, code_next(code, instruction), registers);
    }
    return walk.fresh;
}

static uint32_t unnamed_registers(const struct tables *tables, const struct function *function)
{
    uint32_t registers = 0;
    for (unsigned index = 0; index < ARGUMENT_REGISTERS; index++)
        registers |= 1u << argument_register(index);
    struct map_span span = function->row.variables;
    for (uint32_t index = span.first; index < span.first + span.count; index++) {
        struct map_span rows =
            TABLE_ROW(tables, MAP_VARIABLES, struct map_variable, index)->incoming;
        for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
            unsigned reg = TABLE_ROW(tables, MAP_LOCATIONS, struct map_location, row)->reg;
            registers &= reg < REG_ST0 ? ~(1u << reg) : ~0u;
        }
    }
    return registers;
}

static void mark_variadic_stores(GHashTable *fresh)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, fresh);
    for (void *key, *registers; g_hash_table_iter_next(&iterator, &key, &registers);) {
        struct map_instruction *row = &((struct instruction *)key)->row;
        if (row->operation == OPERATION_MOVE && row->access_count && row->source < REG_ST0 &&
            GPOINTER_TO_UINT(registers) >> row->source & 1)
            row->flags |= INSTRUCTION_KEEPS_UNNAMED;
    }
}

/* How many bytes of a register the function reads before it sets it. A compiler, unlike a person,
 * pushes any register just to make room. */
static unsigned bytes_read(GHashTable *fresh, const struct function *function, unsigned reg)
{
    unsigned size = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, fresh);
    for (void *key, *registers; g_hash_table_iter_next(&iterator, &key, &registers);) {
        const struct instruction *instruction = key;
        if (GPOINTER_TO_UINT(registers) >> reg & 1 &&
            !(instruction->row.operation == OPERATION_PUSH &&
              function->row.flags & FUNCTION_HAS_CFI))
            size = MAX(size, instruction->read_sizes[reg]);
    }
    return size;
}

static void add_argument(struct tables *tables, unsigned reg, unsigned size)
{
    struct map_type type = {
        .kind = reg >= REG_XMM0 && size <= sizeof(double) ? TYPE_FLOAT : TYPE_OPAQUE,
        .size = MIN(size, 16),
        .element = MAP_NONE,
    };
    struct map_location location = {.high = MAP_NONE, .where = WHERE_REGISTER, .reg = reg};
    struct map_variable variable = {
        .name = tables_string(tables, "argument"),
        .type = tables_add(tables, MAP_TYPES, &type),
        .flags = VARIABLE_PARAMETER,
        .incoming = {tables_add(tables, MAP_LOCATIONS, &location), 1},
    };
    tables_add(tables, MAP_VARIABLES, &variable);
}

static void add_arguments(struct tables *tables, GHashTable *fresh, struct function *function)
{
    uint32_t first = tables_count(tables, MAP_VARIABLES);
    for (unsigned index = 0; index < ARGUMENT_REGISTERS; index++) {
        unsigned size = bytes_read(fresh, function, argument_register(index));
        if (size)
            add_argument(tables, argument_register(index), size);
    }
    function->row.variables = tables_since(tables, MAP_VARIABLES, first);
}

void arrivals_follow(const struct code *code, struct tables *tables)
{
    for (uint32_t index = 0; code->image->word == 8 && index < code->functions->len; index++) {
        struct function *function = code_function(code, index);
        uint32_t flags = function->row.flags;
        if (function->row.place == code->image->entry ||
            (flags & FUNCTION_HAS_DEBUG_INFO && !(flags & FUNCTION_VARIADIC)))
            continue;
        g_autoptr(GHashTable) fresh =
            arrivals_unchanged(code, function, unnamed_registers(tables, function), false);
        if (flags & FUNCTION_VARIADIC)
            mark_variadic_stores(fresh);
        else
            add_arguments(tables, fresh, function);
    }
}
