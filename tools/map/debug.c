/* Walks the tree of debug entries once, to collect the functions and variables in it. */
#include "tools/map/debug.h"

bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *result)
{
    Dwarf_Attribute value;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &value), result);
}

bool die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word *result)
{
    Dwarf_Attribute value;
    return !dwarf_formudata(dwarf_attr_integrate(die, attribute, &value), result);
}

bool subrange_count(Dwarf_Die *subrange, Dwarf_Word *count)
{
    if (die_number(subrange, DW_AT_count, count))
        return true;
    if (!die_number(subrange, DW_AT_upper_bound, count))
        return false;
    ++*count;
    return true;
}

bool die_flag(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute value;
    bool flag;
    return !dwarf_formflag(dwarf_attr_integrate(die, attribute, &value), &flag) && flag;
}

Dwarf_Die die_origin(Dwarf_Die *die)
{
    Dwarf_Die origin = *die, next;
    for (unsigned depth = 0;
         depth < DEEPEST_NESTING && die_follow(&origin, DW_AT_abstract_origin, &next); depth++)
        origin = next;
    return origin;
}

/* Of a function's several ranges, compilers list the one with the entry point first. */
uint32_t die_entry_place(const struct image *image, Dwarf_Die *die)
{
    Dwarf_Addr base, low, high;
    return dwarf_ranges(die, 0, &base, &low, &high) > 0 ? image_place(image, low) : MAP_NONE;
}

static void add_subprogram(struct debug *debug, struct entry entry)
{
    const struct image *image = debug->image;
    g_hash_table_insert(debug->enclosing, entry.die.addr, entry.enclosing);
    if (!image_is_code(image, die_entry_place(image, &entry.die)))
        return;
    g_array_append_val(debug->subprograms, entry);
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(&entry.die, next, &base, &low, &high)) > 0;)
        marks_set(image, image_place(image, low), high - low, MARK_DESCRIBED);
}

static void collect(struct debug *debug, Dwarf_Die *parent, void *enclosing, unsigned depth)
{
    if (depth > DEEPEST_NESTING)
        return;
    FOR_EACH_CHILD (child, parent) {
        struct entry entry = {child, enclosing};
        switch (dwarf_tag(&child)) {
        case DW_TAG_subprogram:
            add_subprogram(debug, entry);
            collect(debug, &child, child.addr, depth + 1);
            break;
        case DW_TAG_lexical_block:
        case DW_TAG_inlined_subroutine:
        case DW_TAG_namespace:
            collect(debug, &child, enclosing, depth + 1);
            break;
        case DW_TAG_structure_type: /* GCC describes a lambda's code inside its type */
        case DW_TAG_class_type:
            collect(debug, &child, NULL, depth + 1);
            break;
        case DW_TAG_variable:
            g_array_append_val(debug->variables, entry);
            break;
        default:
            break;
        }
    }
}

void debug_open(struct debug *debug, const struct code *code, struct tables *tables)
{
    *debug = (struct debug){
        .image = code->image,
        .code = code,
        .tables = tables,
        .subprograms = g_array_new(FALSE, FALSE, sizeof(struct entry)),
        .variables = g_array_new(FALSE, FALSE, sizeof(struct entry)),
        .enclosing = g_hash_table_new(NULL, NULL),
        .functions = g_hash_table_new(NULL, NULL),
        .types = g_hash_table_new(NULL, NULL),
        .members = g_hash_table_new(NULL, NULL),
    };
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL;
         !dwarf_get_units(debug->image->dwarf, unit, &unit, NULL, NULL, &root, NULL);) {
        if (!root.addr)
            continue;
        if (dwarf_srclang(&root) != DW_LANG_Mips_Assembler) /* means any assembler */
            collect(debug, &root, NULL, 0);
        Dwarf_Attribute value;
        const char *producer = dwarf_formstring(dwarf_attr(&root, DW_AT_producer, &value));
        debug->has_nasm |= producer && g_str_has_prefix(producer, "NASM");
    }
}

void debug_close(struct debug *debug)
{
    g_array_unref(debug->subprograms);
    g_array_unref(debug->variables);
    g_hash_table_unref(debug->enclosing);
    g_hash_table_unref(debug->functions);
    g_hash_table_unref(debug->types);
    g_hash_table_unref(debug->members);
}

uint32_t debug_function_of(const struct debug *debug, const void *entry)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(debug->functions, entry)) - 1;
}
