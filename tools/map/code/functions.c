/* Divides the instructions into functions, and says what symbols and CFI know about each.
 *
 * A function is one or more parts: GCC moves unlikely paths far away, into "name.cold". */
#include "tools/map/base/demangle.h"
#include "tools/map/code/code.h"

#include <inttypes.h>
#include <string.h>

struct part {
    uint32_t place;
    uint32_t first, end; /* instructions */
    uint32_t owner;      /* the place of the function that it belongs to */
};

static bool starts_part(const struct code *code, uint32_t index)
{
    uint32_t place = code_instruction(code, index)->row.place;
    unsigned marks = marks_at(code->image, place);
    if (!index || (marks & MARK_FUNCTION))
        return true;
    /* Code that nothing calls, behind a function that has ended or behind library code. */
    unsigned previous = marks_at(code->image, code_instruction(code, index - 1)->row.place);
    return !(marks & MARK_SIZED) &&
           ((previous & MARK_SIZED) ||
            ((marks & MARK_LABEL) && code_instruction(code, index)->may_be_data &&
             !(marks_at(code->image, place - 1) & MARK_OWN)));
}

static GArray *find_parts(const struct code *code)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (uint32_t index = 0; index < code->instructions->len; index++) {
        uint32_t place = code_instruction(code, index)->row.place;
        struct part part = {.place = place, .first = index, .owner = place};
        if (starts_part(code, index))
            g_array_append_val(parts, part);
        g_array_index(parts, struct part, parts->len - 1).end = index + 1;
    }
    return parts;
}

static void adopt_by_name(const struct image *image, struct part *part)
{
    const struct symbol *symbol = symbol_at(image, part->place);
    const char *suffix = symbol ? strstr(symbol->name, ".cold") : NULL;
    if (!suffix)
        return;
    g_autofree char *name = g_strndup(symbol->name, suffix - symbol->name);
    const struct symbol *owner = symbol_named(image, name, symbol->file);
    if (owner)
        part->owner = owner->place;
}

/* Without names, a cold part differs from the target of a tail call in that it starts with a frame
 * already built, or is reached by a condition and lies with the rarely run code before _start. */
static void adopt_by_jumps(const struct code *code, const GArray *parts, const struct part *from)
{
    for (uint32_t index = from->first; index < from->end; index++) {
        const struct instruction *jump = code_instruction(code, index);
        if (jump->row.operation == OPERATION_CALL || jump->destination >= from->place ||
            !code_instruction_at(code, jump->destination))
            continue;
        struct part *part = element_up_to(parts, offsetof(struct part, place), jump->destination);
        if (unwind_is_inside_frame(code->image, part->place) ||
            (jump->row.operation == OPERATION_BRANCH && code->startup.is_present &&
             part->place < code->image->entry))
            part->owner = from->place;
    }
}

static uint32_t function_name(const struct code *code, struct tables *tables, uint32_t place)
{
    const struct symbol *symbol = symbol_at(code->image, place);
    if (place == code->startup.main)
        return tables_string(tables, "main");
    g_autofree char *name = symbol ? symbol_source_name(symbol)
                                   : g_strdup_printf("fn_%" PRIx64, code->image->link_base + place);
    return tables_string(tables, name);
}

static void add_function(struct code *code, struct tables *tables, const struct part *part)
{
    const struct symbol *symbol = symbol_at(code->image, part->place);
    struct function function = {
        .row = {.name = function_name(code, tables, part->place),
                .place = part->place,
                .flags = (code_is_thunk(code->image, part->place) ? FUNCTION_IS_THUNK : 0) |
                         (symbol && is_mangled(symbol->name) && symbol->type == STT_FUNC
                              ? FUNCTION_IN_CPP
                              : 0) |
                         (symbol && g_str_has_prefix(symbol->name, "_ZT") ? FUNCTION_PASSES_ON : 0),
                .result = MAP_NONE,
                .parent = MAP_NONE,
                .result_in = {REG_NONE, REG_NONE}},
        .first = part->first,
        .is_clone = symbol && (strstr(symbol->name, ".isra") || strstr(symbol->name, ".part") ||
                               strstr(symbol->name, ".constprop")),
    };
    g_array_append_val(code->functions, function);
}

static void assign_part(const struct code *code, const struct part *part)
{
    uint32_t number = code_function_at(code, part->owner);
    struct map_function *function = &code_function(code, number)->row;
    uint32_t known_until = 0;
    for (uint32_t index = part->first; index < part->end; index++) {
        struct map_instruction *row = &code_instruction(code, index)->row;
        row->function = number;
        if (row->place >= known_until &&
            unwind_saved_registers(code->image, row->place, &function->saved, &known_until))
            function->flags |= FUNCTION_HAS_CFI;
    }
}

void functions_divide(struct code *code, struct tables *tables)
{
    g_autoptr(GArray) parts = find_parts(code);
    FOR_EACH_ELEMENT (struct part, part, parts) {
        if (code->image->symbols->len)
            adopt_by_name(code->image, part);
        else
            adopt_by_jumps(code, parts, part);
    }
    FOR_EACH_ELEMENT (struct part, part, parts) {
        const struct part *owner = element_up_to(parts, offsetof(struct part, place), part->owner);
        if (!owner || owner->place != part->owner || owner->owner != owner->place)
            part->owner = part->place;
        if (part->owner == part->place)
            add_function(code, tables, part);
    }
    for (unsigned index = 0; index < parts->len; index++)
        assign_part(code, &g_array_index(parts, struct part, index));
}
