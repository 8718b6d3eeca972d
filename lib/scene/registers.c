#include "lib/scene/registers.h"

#include "lib/explain/names.h"
#include "lib/explain/reading.h"

#define FIELD(array) (&(struct text){array, 0, sizeof(array), NULL})

/* As GDB lists them on x86-64, which keeps the two pointers side by side. */
static const uint8_t order[] = {REG_AX,  REG_BX,  REG_CX,  REG_DX, REG_SI,  REG_DI,
                                REG_BP,  REG_SP,  REG_R8,  REG_R9, REG_R10, REG_R11,
                                REG_R12, REG_R13, REG_R14, REG_R15};

static const struct {
    const char *name, *meaning;
    uint16_t mask;
} flags[] = {
    {"CF", "carry", 1 << 0},      {"ZF", "zero", 1 << 6},      {"SF", "sign", 1 << 7},
    {"DF", "direction", 1 << 10}, {"OF", "overflow", 1 << 11},
};

static struct register_rows rows;

static struct register_row *add_row(const char *name, unsigned reg, bool is_changed)
{
    rows.list[rows.count] = (struct register_row){name, reg, is_changed, "", ""};
    return &rows.list[rows.count++];
}

static void read_word(struct text *reading, const struct moment *now, word_t word)
{
    TEXT(target, 200);
    if (add_target_name(target, now, word))
        text_printf(reading, "→ %s", target->string);
    else
        text_printf(reading, "%" PRIdWORD, (signed_word_t)word);
}

static void add_flags(word_t now, word_t before, bool is_explained)
{
    struct register_row *row = add_row("flags", REG_NONE, false);
    struct text *value = FIELD(row->value), *reading = FIELD(row->reading);
    for (unsigned i = 0; i < COUNT_OF(flags); i++) {
        row->is_changed |= ((now ^ before) & flags[i].mask) != 0;
        if (now & flags[i].mask)
            text_printf(value, "%s%s", value->length ? " " : "", flags[i].name);
        if (now & flags[i].mask && is_explained)
            text_printf(reading, "%s%s", reading->length ? ", " : "", flags[i].meaning);
    }
    text_add(value, value->length ? "" : "none");
}

static void add_float_row(const struct moment *now, const struct moment *before, unsigned reg)
{
    struct register_row *row =
        add_row(register_name(reg), reg, float_has_changed(now, before, reg));
    if (!add_float_reading(FIELD(row->value), now, reg))
        rows.count--;
}

const struct register_rows *registers_at(const struct moment *now, int digits, bool is_explained)
{
    struct moment before;
    moment_at(&before, now->recording, now->step ? now->step - 1 : 0);
    rows.count = 0;
    for (unsigned i = 0; i <= GENERAL_REGISTERS; i++) {
        bool is_pc = i == GENERAL_REGISTERS;
        word_t word = is_pc ? now->state.pc : now->state.general[order[i]];
        struct register_row *row = is_pc ? add_row(WORD == 4 ? "eip" : "rip", REG_NONE, false)
                                         : add_row(register_name(order[i]), order[i],
                                                   word != before.state.general[order[i]]);
        text_printf(FIELD(row->value), "%0*" PRIxWORD, digits, word);
        if (is_explained)
            read_word(FIELD(row->reading), now, word);
    }
    add_flags(now->state.flags, before.state.flags, is_explained);
    for (unsigned i = 0; is_explained && i <= GENERAL_REGISTERS; i++)
        add_float_row(now, &before, i ? REG_XMM0 + i - 1 : REG_ST0);
    return &rows;
}
