/* The registers: a strip under the stack, and a panel that says what each one holds. */
#include "lib/explain/names.h"
#include "lib/explain/reading.h"
#include "lib/views/stepper/panes.h"

#define PC_NAME (WORD == 4 ? "eip" : "rip")

enum { CELL_WIDTH = WORD == 4 ? 16 : 20, NAME_WIDTH = 3, ROWS_FOR_ALL = 30 };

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

static uint32_t bit_of(unsigned reg)
{
    return reg < GENERAL_REGISTERS ? 1u << reg : 0;
}

uint32_t registers_used(const struct map *map)
{
    uint32_t used = (1u << REG_R8) - 1;
    for (uint32_t i = 0; i < map_count(map, MAP_INSTRUCTIONS); i++) {
        const struct map_instruction *instruction = &map->instructions[i];
        used |= bit_of(instruction->source) | bit_of(instruction->target);
        for (unsigned j = 0; j < instruction->access_count; j++)
            used |= bit_of(instruction->accesses[j].base) | bit_of(instruction->accesses[j].index);
    }
    return used;
}

/* A small grid leaves out those of r8 to r15 that the program never names, unless they fit. */
static uint32_t registers_shown(const struct grid *grid, const struct viewer *viewer)
{
    uint32_t shown = viewer->registers_used;
    bool is_roomy = grid->rows >= ROWS_FOR_ALL || grid->columns / CELL_WIDTH >= 6;
    for (unsigned reg = REG_R8; reg < GENERAL_REGISTERS; reg++)
        if (is_roomy || (__builtin_popcount(shown) + 2) % (grid->columns / CELL_WIDTH))
            shown |= 1u << reg;
    return shown;
}

int register_rows(const struct grid *grid, const struct viewer *viewer)
{
    int in_row = grid->columns / CELL_WIDTH;
    return (__builtin_popcount(registers_shown(grid, viewer)) + 2 + in_row - 1) / in_row;
}

/* Returns whether the last step changed any of them. */
static bool add_flags(struct text *text, const struct moment *now)
{
    word_t changed = 0, old = state_before(now).flags;
    for (unsigned i = 0; i < COUNT_OF(flags); i++) {
        if (now->state.flags & flags[i].mask)
            text_printf(text, "%s%s", text->length ? " " : "", flags[i].name);
        changed |= (now->state.flags ^ old) & flags[i].mask;
    }
    text_add(text, text->length ? "" : "none");
    return changed;
}

struct entry {
    const char *name;
    char value[20];
    bool is_changed;
};

static struct entry word_entry(const char *name, word_t word, bool is_changed)
{
    struct entry entry = {.name = name, .is_changed = is_changed};
    text_printf(&(struct text){entry.value, 0, sizeof entry.value, NULL}, "%0*" PRIxWORD,
                WORD_DIGITS, word);
    return entry;
}

/* With its sign and the space after its name. */
static int entry_width(const struct entry *entry)
{
    return MAX((int)strlen(entry->name), NAME_WIDTH) + 2 + (int)strlen(entry->value);
}

/* A value of all 16 digits is wider than its column, and takes room from its neighbours. Only a
 * row that is full of them has to do without spaces. */
static void draw_entries(struct pen *pen, const struct entry *entries, int count)
{
    int rest = 0;
    for (int i = 0; i < count; i++)
        rest += entry_width(&entries[i]);
    const char *space = rest <= pen->area.width ? " " : "";
    for (int i = 0; i < count; i++) {
        const struct entry *entry = &entries[i];
        int wanted = MAX(i * CELL_WIDTH, pen->column + (i > 0));
        pen->column = MAX(MIN(wanted, pen->area.width - rest), pen->column);
        pen->style = entry->is_changed ? STYLE_CHANGED : STYLE_BAR;
        pen_printf(pen, "%c%-*s%s", entry->is_changed ? '*' : ' ', NAME_WIDTH, entry->name, space);
        pen->style = entry->is_changed ? STYLE_CHANGED : STYLE_BAR_STRONG;
        pen_add(pen, entry->value);
        rest -= entry_width(entry);
    }
}

void draw_registers(struct grid *grid, int top, const struct viewer *viewer)
{
    const struct state *state = &viewer->now.state, before = state_before(&viewer->now);
    uint32_t shown = registers_shown(grid, viewer);
    struct entry entries[GENERAL_REGISTERS + 2];
    int count = 0, in_row = grid->columns / CELL_WIDTH;
    for (const uint8_t *reg = order; reg < order + GENERAL_REGISTERS; reg++)
        if (shown & bit_of(*reg))
            entries[count++] = word_entry(register_name(*reg), state->general[*reg],
                                          state->general[*reg] != before.general[*reg]);
    entries[count++] = word_entry(PC_NAME, state->pc, false);
    struct entry *last = &entries[count++];
    last->name = "flags";
    last->is_changed =
        add_flags(&(struct text){last->value, 0, sizeof last->value, NULL}, &viewer->now);
    for (int first = 0; first < count; first += in_row) {
        struct pen pen = draw_bar(grid, top + first / in_row);
        pen.column = 0;
        draw_entries(&pen, entries + first, MIN(in_row, count - first));
    }
}

static void draw_line(struct pen *pen, const char *name, const char *value, const char *meaning,
                      bool changed)
{
    pen_start(pen, pen->row, changed ? STYLE_CHANGED : STYLE_LABEL);
    pen_printf(pen, "%c%-6s", changed ? '*' : ' ', name);
    pen->style = changed ? STYLE_CHANGED : STYLE_STRONG;
    pen_add(pen, value);
    pen->style = STYLE_PLAIN;
    pen_printf(pen, "  %s", meaning);
    pen->row++;
}

static void draw_word(struct pen *pen, const struct moment *now, const char *name, word_t word,
                      bool changed)
{
    TEXT(value, 20);
    TEXT(meaning, 200);
    TEXT(target, 200);
    text_printf(value, "%0*" PRIxWORD, 2 * (int)WORD, word);
    if (add_target_name(target, now, word))
        text_printf(meaning, "→ %s", target->string);
    else
        text_printf(meaning, "%" PRIdWORD, (signed_word_t)word);
    draw_line(pen, name, value->string, meaning->string, changed);
}

static void draw_flags(struct pen *pen, const struct moment *now)
{
    TEXT(value, 20);
    TEXT(meaning, 80);
    bool is_changed = add_flags(value, now);
    for (unsigned i = 0; i < COUNT_OF(flags); i++)
        if (now->state.flags & flags[i].mask)
            text_printf(meaning, "%s%s", meaning->length ? ", " : "", flags[i].meaning);
    draw_line(pen, "flags", value->string, meaning->string, is_changed);
}

static void draw_float(struct pen *pen, const struct moment *now, unsigned reg)
{
    TEXT(value, 100);
    struct moment before;
    moment_at(&before, now->recording, now->step ? now->step - 1 : 0);
    if (add_float_reading(value, now, reg))
        draw_line(pen, register_name(reg), value->string, "", float_has_changed(now, &before, reg));
}

void draw_all_registers(struct pen *pen, const struct viewer *viewer)
{
    const struct moment *now = &viewer->now;
    struct state before = state_before(now);
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        draw_word(pen, now, register_name(order[i]), now->state.general[order[i]],
                  now->state.general[order[i]] != before.general[order[i]]);
    draw_word(pen, now, PC_NAME, now->state.pc, false);
    draw_flags(pen, now);
    draw_float(pen, now, REG_ST0);
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        draw_float(pen, now, REG_XMM0 + i);
}
