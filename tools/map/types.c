/* Copies the types that variables use. A row is reserved before its parts are read, because a
 * struct may point to itself. */
#include "tools/map/debug.h"

static uint32_t add_type(struct debug *debug, Dwarf_Die *type, unsigned depth);

static struct map_type *type_row(const struct debug *debug, uint32_t index)
{
    return TABLE_ROW(debug->tables, MAP_TYPES, struct map_type, index);
}

static uint32_t add_type_of(struct debug *debug, Dwarf_Die *die, unsigned depth)
{
    Dwarf_Die type;
    bool is_known = depth < DEEPEST_NESTING && die_follow(die, DW_AT_type, &type);
    return add_type(debug, is_known ? &type : NULL, depth + 1);
}

static uint32_t reserve(struct debug *debug, Dwarf_Die *type, unsigned dimension)
{
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    spell_type(type, dimension, before, after);
    struct map_type row = {.kind = TYPE_OPAQUE, .element = MAP_NONE};
    row.before = tables_string(debug->tables, before->str);
    row.after = tables_string(debug->tables, after->str);
    return tables_add(debug->tables, MAP_TYPES, &row);
}

static enum map_kind base_kind(Dwarf_Die *type, Dwarf_Word encoding, uint32_t size)
{
    static const enum map_kind kinds[] = {
        [DW_ATE_signed] = TYPE_SIGNED,     [DW_ATE_signed_char] = TYPE_CHAR,
        [DW_ATE_unsigned] = TYPE_UNSIGNED, [DW_ATE_unsigned_char] = TYPE_UNSIGNED_CHAR,
        [DW_ATE_UTF] = TYPE_UNSIGNED,      [DW_ATE_boolean] = TYPE_BOOL,
        [DW_ATE_float] = TYPE_FLOAT};
    _Static_assert(TYPE_OPAQUE == 0, "for the encodings that are not listed");
    if (size > sizeof(uint64_t)) /* __int128 and __float128 are shown as bytes */
        return g_strcmp0(dwarf_diename(type), "long double") ? TYPE_OPAQUE : TYPE_FLOAT;
    bool is_too_narrow = encoding == DW_ATE_float && size < sizeof(float);
    return encoding < G_N_ELEMENTS(kinds) && !is_too_narrow ? kinds[encoding] : TYPE_OPAQUE;
}

/* C lays a complex number out as an array of its two parts. */
static void fill_base(struct debug *debug, uint32_t index, Dwarf_Die *type)
{
    uint32_t size = type_row(debug, index)->size;
    Dwarf_Word encoding = 0;
    if (!die_number(type, DW_AT_encoding, &encoding) || encoding != DW_ATE_complex_float) {
        type_row(debug, index)->kind = base_kind(type, encoding, size);
        return;
    }
    struct map_type part = {.kind = TYPE_FLOAT, .size = size / 2, .element = MAP_NONE};
    const char *wide_name = part.size == sizeof(double) ? "double " : "long double ";
    part.before = tables_string(debug->tables, part.size == sizeof(float) ? "float " : wide_name);
    uint32_t element = tables_add(debug->tables, MAP_TYPES, &part);
    type_row(debug, index)->kind = TYPE_ARRAY;
    type_row(debug, index)->element = element;
}

/* DWARF has one entry for all the dimensions; the map has an array of arrays. */
static void fill_array(struct debug *debug, uint32_t index, Dwarf_Die *array, unsigned depth)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(Dwarf_Word));
    FOR_EACH_CHILD (subrange, array) {
        Dwarf_Word count;
        if (!subrange_count(&subrange, &count) || count > UINT32_MAX)
            count = 0;
        if (dwarf_tag(&subrange) == DW_TAG_subrange_type && counts->len < DEEPEST_NESTING)
            g_array_append_val(counts, count);
    }
    uint32_t element = add_type_of(debug, array, depth);
    for (unsigned dimension = counts->len; dimension--;) {
        uint32_t row = dimension ? reserve(debug, array, dimension) : index;
        uint64_t size =
            g_array_index(counts, Dwarf_Word, dimension) * type_row(debug, element)->size;
        type_row(debug, row)->kind = TYPE_ARRAY;
        type_row(debug, row)->size = size <= UINT32_MAX ? size : 0;
        type_row(debug, row)->element = element;
        element = row;
    }
}

static int64_t field_offset(Dwarf_Die *field, Dwarf_Word bits)
{
    Dwarf_Word offset = 0, from_top, unit_size;
    if (die_number(field, DW_AT_data_bit_offset, &offset))
        return (int64_t)offset;
    die_number(field, DW_AT_data_member_location, &offset);
    offset *= 8;
    /* Before DWARF 5, a bit-field is placed from the most significant bit of its storage unit. */
    if (die_number(field, DW_AT_bit_offset, &from_top) &&
        die_number(field, DW_AT_byte_size, &unit_size))
        offset += unit_size * 8 - from_top - bits;
    return (int64_t)offset;
}

static struct map_member read_member(struct debug *debug, Dwarf_Die *die, unsigned depth)
{
    struct map_member member = {.name = tables_string(debug->tables, dwarf_diename(die))};
    Dwarf_Word number = 0;
    if (dwarf_tag(die) == DW_TAG_enumerator) {
        die_number(die, DW_AT_const_value, &number);
        member.value = (int64_t)number;
        member.type = MAP_NONE;
    } else {
        die_number(die, DW_AT_bit_size, &number);
        member.bits = number;
        member.value = field_offset(die, number);
        member.type = add_type_of(debug, die, depth);
    }
    return member;
}

/* A struct and its typedefs share one run of members. */
static void fill_members(struct debug *debug, uint32_t index, Dwarf_Die *type, enum map_kind kind,
                         unsigned depth)
{
    int tag = kind == TYPE_ENUM ? DW_TAG_enumerator : DW_TAG_member;
    struct map_span span = {GPOINTER_TO_UINT(g_hash_table_lookup(debug->members, type->addr)) - 1,
                            0};
    FOR_EACH_CHILD (child, type)
        span.count += dwarf_tag(&child) == tag;
    if (span.first == MAP_NONE) {
        uint32_t next = span.first = tables_count(debug->tables, MAP_MEMBERS);
        g_array_set_size(debug->tables->rows[MAP_MEMBERS], span.first + span.count);
        g_hash_table_insert(debug->members, type->addr, GUINT_TO_POINTER(span.first + 1));
        FOR_EACH_CHILD (child, type) {
            if (dwarf_tag(&child) != tag)
                continue;
            struct map_member member = read_member(debug, &child, depth);
            *TABLE_ROW(debug->tables, MAP_MEMBERS, struct map_member, next++) = member;
        }
    }
    type_row(debug, index)->kind = die_flag(type, DW_AT_declaration) ? TYPE_OPAQUE : kind;
    type_row(debug, index)->members = span;
}

static void fill_pointer(struct debug *debug, uint32_t index, Dwarf_Die *type, unsigned depth)
{
    type_row(debug, index)->kind = TYPE_POINTER;
    type_row(debug, index)->size = debug->image->word;
    uint32_t element = add_type_of(debug, type, depth);
    type_row(debug, index)->element = element;
}

static void fill(struct debug *debug, uint32_t index, Dwarf_Die *type, unsigned depth)
{
    type_row(debug, index)->size = MAX(dwarf_bytesize(type), 0);
    int tag = dwarf_tag(type);
    if (tag == DW_TAG_base_type)
        fill_base(debug, index, type);
    else if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type)
        fill_pointer(debug, index, type, depth);
    else if (tag == DW_TAG_array_type)
        fill_array(debug, index, type, depth);
    else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
        fill_members(debug, index, type, TYPE_STRUCT, depth);
    else if (tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type)
        fill_members(debug, index, type, tag == DW_TAG_union_type ? TYPE_UNION : TYPE_ENUM, depth);
}

static uint32_t add_type(struct debug *debug, Dwarf_Die *type, unsigned depth)
{
    void *key = type ? type->addr : NULL;
    uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(debug->types, key)) - 1;
    if (index != MAP_NONE)
        return index;
    index = reserve(debug, type, 0);
    g_hash_table_insert(debug->types, key, GUINT_TO_POINTER(index + 1));
    Dwarf_Die plain;
    if (type && !dwarf_peel_type(type, &plain))
        fill(debug, index, &plain, depth);
    return index;
}

uint32_t type_or_opaque(struct debug *debug, Dwarf_Die *die)
{
    return add_type_of(debug, die, 0);
}

uint32_t type_of(struct debug *debug, Dwarf_Die *die)
{
    return dwarf_hasattr_integrate(die, DW_AT_type) ? type_or_opaque(debug, die) : MAP_NONE;
}
