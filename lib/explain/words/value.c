#include "lib/explain/words/value.h"

#include "lib/explain/words/cpp.h"
#include "lib/record/moment/withheld.h"

#define TEXT_LIMIT    200u /* roughly, for one value */
#define SHORT_LIMIT   20u
#define WHOLE_BYTES   (64u * 1024) /* read with WORDS_WHOLE; docs/pictures.md states this */
#define NESTING_LIMIT 8u
#define LINE_ELEMENTS 10u
#define REPEAT_LIMIT  8u /* equal elements before they are counted instead */

struct printer {
    struct text *text;
    const struct moment *moment;
    const struct map *map;
    const uint8_t *start, *end; /* of the bytes that were read */
    const bool *is_unset;       /* for each of them; NULL if all count as set */
    size_t first, limit;        /* where the value starts in the text, and how long it may get */
    unsigned nesting;
    bool is_array;           /* the outermost type is that of its elements */
    const uint32_t *counts;  /* those of a VLA, from the dimension that is being printed; or NULL */
    word_t address;          /* of `start`; 0 if that is not memory */
    struct map_span members; /* as a stored value's */
};

static void print(struct printer *printer, uint32_t index, const uint8_t *bytes, uint32_t size);
static void print_contents(const struct printer *outer, const struct map_type *type,
                           struct extent contents);

static bool is_full(const struct printer *printer)
{
    return printer->text->length - printer->first >= printer->limit;
}

/* Whether the parts of what is being printed get lines of their own. */
static bool has_lines(const struct printer *printer)
{
    return printer->limit > TEXT_LIMIT && printer->nesting == 1;
}

/* Whether none of the bytes that were read of these has been given a value. */
static bool is_unset(const struct printer *printer, const uint8_t *bytes, size_t size)
{
    if (!printer->is_unset || !size || bytes >= printer->end)
        return false;
    for (const uint8_t *at = bytes; at < bytes + size && at < printer->end; at++)
        if (!printer->is_unset[at - printer->start])
            return false;
    return true;
}

static bool has_withheld(const struct printer *printer, const uint8_t *bytes, size_t size)
{
    return printer->address &&
           is_withheld(printer->moment, printer->address + (word_t)(bytes - printer->start), size);
}

static bool is_character(const struct map *map, uint32_t type)
{
    return type != MAP_NONE &&
           (map->types[type].kind == TYPE_CHAR || map->types[type].kind == TYPE_UNSIGNED_CHAR);
}

static void print_bytes(struct printer *printer, const uint8_t *bytes, uint32_t size)
{
    uint32_t shown = (uint32_t)MIN(MIN(size, has_lines(printer) ? printer->limit / 3 : 16),
                                   (size_t)(printer->end - bytes));
    text_add(printer->text, "bytes");
    for (uint32_t i = 0; i < shown; i++)
        text_printf(printer->text, " %02x", bytes[i]);
    if (shown < size) {
        text_add_char(printer->text, ' ');
        add_ellipsis(printer->text);
    }
}

static void print_untyped(struct printer *printer, const uint8_t *bytes, uint32_t size)
{
    uint32_t length = text_length(bytes, size);
    if (length && !has_lines(printer))
        add_string(printer->text, bytes, length, STRING_LIMIT);
    else
        print_bytes(printer, bytes, size);
}

static void print_enumerator(struct printer *printer, const struct map_type *type, int64_t value,
                             unsigned bits)
{
    for (uint32_t i = 0; i < type->members.count; i++) {
        const struct map_member *member = &printer->map->members[type->members.first + i];
        if (((uint64_t)member->value ^ (uint64_t)value) << (64 - bits) == 0) {
            add_map_string(printer->text, printer->map, member->name);
            return;
        }
    }
    text_printf(printer->text, "%lld", (long long)value);
}

/* A pointer or a reference to a container is followed by the contents. */
static void print_pointer(struct printer *printer, const struct map_type *type, word_t address)
{
    const struct moment *moment = printer->moment;
    const struct map_type *target = &printer->map->types[type->element];
    uint8_t bytes[4 * sizeof(uint64_t)];
    struct extent contents;
    if (add_address(printer->text, moment, address) && target->flags & TYPE_OF_LIBRARY &&
        history_read(&moment->recording->history, moment->step, address, bytes, sizeof bytes) &&
        container_contents(moment, target, bytes, &contents)) {
        text_add_char(printer->text, ' ');
        print_contents(printer, target, contents);
    }
}

/* Whether a variable, or a part of one, starts there that is like `wanted`. */
static bool locate_like(struct location *at, const struct moment *moment, word_t address,
                        const struct map_type *wanted)
{
    locate(at, moment, address);
    uint32_t type = path_follow(&at->path, wanted->size);
    return type != MAP_NONE && at->path.map->types[type].kind == wanted->kind;
}

/* A pointer may stand one past an array's end, and what lies there then says little about it. */
static void print_array_end(struct printer *printer, const struct map_type *type, word_t address)
{
    struct location at;
    const struct block *block = block_at(printer->moment, address - 1);
    if (block && address == block->object.address + block->object.size &&
        !block_at(printer->moment, address))
        text_printf(printer->text, ", just past %s",
                    PHRASE(add_block_name, printer->moment, block, block->object.address));
    if (type->element == MAP_NONE)
        return;
    const struct map_type *element = &printer->map->types[type->element];
    if (!element->size || locate_like(&at, printer->moment, address, element) ||
        !locate_like(&at, printer->moment, address - element->size, element) || !at.path.count ||
        !at.path.steps[at.path.count - 1].is_element)
        return;
    text_add(printer->text, ", just past ");
    add_map_string(printer->text, printer->map, at.name);
    add_path(printer->text, &at.path, ".");
}

/* `raw` holds `bits` bits, 1 to 64. */
static void print_scalar(struct printer *printer, const struct map_type *type, uint64_t raw,
                         unsigned bits)
{
    struct text *text = printer->text;
    int64_t value = (int64_t)(raw << (64 - bits)) >> (64 - bits);
    if (type->kind == TYPE_POINTER) {
        if (!raw || is_character(printer->map, type->element))
            add_string_pointer(text, printer->moment, (word_t)raw);
        else
            print_pointer(printer, type, (word_t)raw);
        print_array_end(printer, type, (word_t)raw);
    } else if (type->kind == TYPE_ENUM) {
        print_enumerator(printer, type, value, bits);
    } else if (type->kind == TYPE_BOOL && raw <= 1) {
        text_add(text, raw ? "true" : "false");
    } else if (type->kind == TYPE_SIGNED || type->kind == TYPE_CHAR) {
        text_printf(text, "%lld", (long long)value);
    } else {
        text_printf(text, "%llu", (unsigned long long)raw);
    }
    if (type->kind == TYPE_CHAR || type->kind == TYPE_UNSIGNED_CHAR) {
        text_add_char(text, ' ');
        add_character(text, (uint8_t)raw);
    }
}

/* How many characters there are before a NUL, an unset byte, or the end. */
static uint32_t string_length(const struct printer *printer, const uint8_t *bytes, uint32_t size)
{
    uint32_t length = 0;
    while (length < size && bytes + length < printer->end && bytes[length] &&
           !is_unset(printer, bytes + length, 1))
        length++;
    return length;
}

/* An array that starts with 0 is an empty string only if it holds nothing else. */
static bool reads_as_text(const struct printer *printer, const uint8_t *bytes, uint32_t size)
{
    uint32_t length = string_length(printer, bytes, size);
    for (const uint8_t *at = bytes; !length && at < bytes + size && at < printer->end; at++)
        if (*at && !is_unset(printer, at, 1))
            return false;
    return is_mostly_text(bytes, length);
}

/* Characters that run into unset bytes are no string yet: false, and nothing printed. */
static bool print_string(struct printer *printer, const uint8_t *bytes, uint32_t size)
{
    uint32_t length = string_length(printer, bytes, size);
    if ((length < size && is_unset(printer, bytes + length, 1)) ||
        has_withheld(printer, bytes, MIN(length + 1, size)) || !reads_as_text(printer, bytes, size))
        return false;
    add_string(printer->text, bytes, bytes + length == printer->end ? size : length,
               MIN(length, MAX(printer->limit, TEXT_LIMIT) / 2));
    return true;
}

static bool look_alike(const struct printer *printer, const uint8_t *one, const uint8_t *other,
                       uint32_t size)
{
    if (has_withheld(printer, one, size) != has_withheld(printer, other, size))
        return false;
    const bool *unset = printer->is_unset;
    if (unset &&
        memcmp(unset + (one - printer->start), unset + (other - printer->start), size) != 0)
        return false;
    return is_unset(printer, one, size) || memcmp(one, other, size) == 0;
}

static void print_array(struct printer *printer, const struct map_type *type, const uint8_t *bytes,
                        uint32_t size)
{
    const struct map_type *element_type = &printer->map->types[type->element];
    const uint32_t *counts = printer->counts;
    uint32_t stride =
        element_type->size ? element_type->size : MAX(size / (counts ? *counts : 1), 1);
    uint32_t count = size / stride;
    uint32_t in_line = is_scalar(&printer->map->types[type->element]) ? LINE_ELEMENTS : 1;
    bool is_numbers =
        is_character(printer->map, type->element) && !reads_as_text(printer, bytes, size);
    text_add_char(printer->text, '{');
    for (uint32_t i = 0, repeats = 1; i < count; i += repeats) {
        const uint8_t *element = bytes + (size_t)i * stride;
        text_add(printer->text, i ? ", " : "");
        if (is_full(printer) || element >= printer->end) {
            add_ellipsis(printer->text);
            break;
        }
        if (has_lines(printer) && (i % in_line == 0 || repeats > 1)) {
            struct path path = {printer->map, .count = 1, {{true, i, 0, type}}};
            text_add(printer->text, "\n ");
            add_path(printer->text, &path, "");
            text_add(printer->text, " = ");
        }
        size_t readable = MIN(count - i, (size_t)(printer->end - element) / stride);
        for (repeats = 1; repeats < readable &&
                          look_alike(printer, element, element + repeats * stride, stride);)
            repeats++;
        printer->counts = element_type->size || !counts ? NULL : counts + 1;
        if (is_numbers && !is_unset(printer, element, 1) && !has_withheld(printer, element, 1))
            text_printf(printer->text, "%d",
                        element_type->kind == TYPE_CHAR ? (int8_t)*element : *element);
        else
            print(printer, type->element, element, stride);
        bool may_go_on = repeats == readable && i + repeats < count;
        if (repeats > REPEAT_LIMIT)
            text_printf(printer->text, " <repeats %u%s times>", repeats, may_go_on ? "+" : "");
        else
            repeats = 1;
    }
    text_add_char(printer->text, '}');
}

static void print_contents(const struct printer *outer, const struct map_type *type,
                           struct extent contents)
{
    uint8_t bytes[VALUE_BYTES / 2];
    uint32_t read = MIN(contents.size, sizeof bytes);
    history_read(&outer->moment->recording->history, outer->moment->step, contents.address, bytes,
                 read);
    struct printer printer = *outer;
    printer.start = bytes;
    printer.end = bytes + read;
    printer.is_unset = NULL;
    printer.address = contents.address;
    if (type->flags & TYPE_IS_VECTOR)
        print_array(&printer, type, bytes, contents.size);
    else if (has_withheld(&printer, bytes, read))
        text_add(printer.text, WITHHELD);
    else
        add_string(printer.text, bytes, contents.size, TEXT_LIMIT / 2);
}

/* An iterator or a smart pointer is one address, which says more than its bytes. */
static void print_library_object(struct printer *printer, const struct map_type *type,
                                 const uint8_t *bytes)
{
    bool is_read = type->size <= (size_t)(printer->end - bytes);
    struct extent contents;
    TEXT(unused, 1);
    if (is_read && container_contents(printer->moment, type, bytes, &contents))
        print_contents(printer, type, contents);
    else if (is_read && type->size == WORD &&
             add_target_name(unused, printer->moment, *(const loose_word *)bytes))
        add_address(printer->text, printer->moment, *(const loose_word *)bytes);
    else
        print_bytes(printer, bytes, type->size);
}

/* `room` is for a flexible array, and counts from `bytes`. */
static void print_member(struct printer *printer, const struct map_member *member,
                         const uint8_t *bytes, uint32_t room)
{
    const struct map_type *type = &printer->map->types[member->type];
    const uint8_t *own = bytes + member->value / 8;
    bool has_word = own + WORD <= printer->end && !is_unset(printer, own, WORD);
    add_map_string(printer->text, printer->map, member->name);
    if (member->name)
        text_add(printer->text, equals_sign(printer->text, printer->moment, member->type,
                                            type->size, has_word ? *(const loose_word *)own : 0));
    unsigned bits = member->bits;
    if (!bits) {
        bool is_rest = is_variable_length(type) && room > member->value / 8;
        print(printer, member->type, own, is_rest ? room - (uint32_t)(own - bytes) : type->size);
        return;
    }
    uint64_t raw = 0;
    if (bits > 64)
        bits = 64;
    if (is_unset(printer, own, 1)) {
        text_add_char(printer->text, '?');
        return;
    }
    for (unsigned i = 0; i < bits; i++)
        raw |= (uint64_t)(bytes[(member->value + i) / 8] >> (member->value + i) % 8 & 1) << i;
    print_scalar(printer, type, raw, bits);
}

static void print_members(struct printer *printer, const struct map_type *type,
                          const uint8_t *bytes, uint32_t size)
{
    bool is_some = printer->members.count && printer->nesting == 1;
    struct map_span span = is_some ? printer->members : type->members;
    bool is_bare = is_some && span.count == 1;
    text_add(printer->text, is_bare ? "" : "{");
    for (uint32_t i = 0; i < span.count; i++) {
        struct map_member moved = printer->map->members[span.first + i], *member = &moved;
        moved.name = is_bare ? 0 : moved.name;
        moved.value -= is_some ? printer->map->members[span.first].value / 8 * 8 : 0;
        text_add(printer->text, i ? ", " : "");
        if (member->value < 0) {
            add_map_string(printer->text, printer->map, member->name);
            text_add(printer->text, " = <virtual base>");
            continue;
        }
        if (is_full(printer) || member->type == MAP_NONE ||
            member->value > (printer->end - bytes) * 8 - (int64_t)member->bits) {
            add_ellipsis(printer->text);
            break;
        }
        text_add(printer->text, has_lines(printer) ? "\n " : "");
        if (member->bits && has_withheld(printer, bytes + member->value / 8,
                                         (member->value % 8 + member->bits + 7) / 8))
            text_printf(printer->text, is_bare ? "%s" WITHHELD : "%s = " WITHHELD,
                        PHRASE(add_map_string, printer->map, member->name));
        else
            print_member(printer, member, bytes,
                         is_empty_array(printer->map, type, &printer->map->members[span.first + i])
                             ? 0
                             : size);
    }
    text_add(printer->text, is_bare ? "" : "}");
}

static void print(struct printer *printer, uint32_t index, const uint8_t *bytes, uint32_t size)
{
    static const struct map_type unknown = {.kind = TYPE_OPAQUE};
    bool has_rows = printer->counts && *printer->counts;
    const struct map_type *type =
        index == MAP_NONE
            ? &unknown
            : &printer->map->types[has_rows ? index : innermost_row(printer->map, index)];
    const struct map_type array = {.kind = TYPE_ARRAY, .element = index};
    type = printer->is_array && !printer->nesting ? &array : type;
    bool is_read = size <= (size_t)(printer->end - bytes);
    bool has_elements = type->kind == TYPE_ARRAY && type->element != MAP_NONE &&
                        (has_rows || printer->map->types[type->element].size);
    uint64_t raw = 0;
    if (++printer->nesting > NESTING_LIMIT || (!is_read && is_scalar(type))) {
        add_ellipsis(printer->text);
    } else if (!has_elements && type->kind != TYPE_STRUCT && is_unset(printer, bytes, size)) {
        text_add_char(printer->text, '?');
    } else if (!has_elements && (type->kind != TYPE_STRUCT || type->flags & TYPE_OF_LIBRARY) &&
               has_withheld(printer, bytes, size)) {
        text_add(printer->text, WITHHELD);
    } else if (has_elements) {
        if (!(size && printer->map->types[type->element].flags & TYPE_IS_TEXT &&
              print_string(printer, bytes, size)))
            print_array(printer, type, bytes, size);
    } else if (type->flags & TYPE_OF_LIBRARY) {
        print_library_object(printer, type, bytes);
    } else if (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION) {
        print_members(printer, type, bytes, size);
    } else if (type->kind == TYPE_FLOAT && (size == 4 || size == 8 || size >= 10)) {
        add_float(printer->text, bytes, size);
    } else if (is_scalar(type) && type->kind != TYPE_FLOAT && size >= 1 && size <= sizeof raw) {
        memcpy(&raw, bytes, size);
        print_scalar(printer, type, raw, 8 * size);
    } else if (type->kind == TYPE_OPAQUE && is_read &&
               (size == 1 || size == 2 || size == 4 || size == WORD)) {
        memcpy(&raw, bytes, size);
        bool is_negative = size == 4 && is_small_number(printer->moment, (word_t)(int32_t)raw);
        add_word(printer->text, printer->moment, is_negative ? (word_t)(int32_t)raw : (word_t)raw);
    } else {
        print_untyped(printer, bytes, (uint32_t)MIN(size, (size_t)(printer->end - bytes)));
    }
    printer->nesting--;
}

void add_value(struct text *text, const struct moment *moment, uint32_t type, const uint8_t *bytes,
               uint32_t size)
{
    print(&(struct printer){text, moment, &moment->recording->map, bytes, bytes + size,
                            .first = text->length, TEXT_LIMIT},
          type, bytes, size);
}

void add_stored(struct text *text, const struct moment *moment, struct stored value)
{
    static uint8_t bytes[WHOLE_BYTES];
    static bool unset[WHOLE_BYTES];
    bool is_whole = text->wording & WORDS_WHOLE;
    uint32_t read = MIN(value.size, is_whole ? WHOLE_BYTES : VALUE_BYTES);
    history_read(&moment->recording->history, moment->step, value.address, bytes, read);
    if (value.shows_unset)
        find_unset(moment, value.address, read, unset);
    struct printer printer = {text,
                              moment,
                              &moment->recording->map,
                              bytes,
                              bytes + read,
                              value.shows_unset ? unset : NULL,
                              text->length,
                              is_whole         ? text->capacity / 2
                              : value.is_short ? SHORT_LIMIT
                                               : TEXT_LIMIT,
                              .is_array = value.is_array,
                              value.counts,
                              value.address,
                              value.members};
    print(&printer, value.type, bytes, value.size);
}

void add_value_at(struct text *text, const struct moment *moment, uint32_t type, word_t address,
                  uint32_t size)
{
    add_stored(text, moment, (struct stored){type, address, .size = size});
}
