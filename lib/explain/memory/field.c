#include "lib/explain/memory/field.h"

#include "lib/explain/words/cpp.h"

#define NESTING_LIMIT 4u
#define SHORTEST_RUN  3u /* of equal elements that share a field, in an array too long to list */
#define LISTED_WHOLE  12u

struct splitter {
    const struct moment *moment;
    const struct map *map;
    const struct block *block;
    struct field *fields;
    unsigned count, depth;
    struct text *path;
    bool is_element; /* the path is only an index */
};

/* Up to VALUE_BYTES of a block, with zeros for those that have no value. */
struct sample {
    uint8_t bytes[VALUE_BYTES];
    bool is_unset[VALUE_BYTES];
    uint32_t size, unset;
};

static void take_sample(struct sample *sample, const struct moment *moment, word_t address,
                        word_t size)
{
    sample->size = (uint32_t)MIN(size, VALUE_BYTES);
    sample->unset = 0;
    history_read(&moment->recording->history, moment->step, address, sample->bytes, sample->size);
    find_unset(moment, address, sample->size, sample->is_unset);
    for (uint32_t i = 0; i < sample->size; i++) {
        sample->unset += sample->is_unset[i];
        sample->bytes[i] = sample->is_unset[i] ? 0 : sample->bytes[i];
    }
}

/* How many of `count` elements, from the first, look like the first. */
static word_t run_length(const struct splitter *splitter, word_t address, word_t stride,
                         word_t count)
{
    static struct sample first, next;
    word_t length = 1, most = stride > VALUE_BYTES ? 1 : MIN(count, ELEMENTS_SEARCHED);
    take_sample(&first, splitter->moment, address, stride);
    for (word_t at = VALUE_BYTES; length < most; length++, at += stride) {
        if (at + stride > VALUE_BYTES) {
            take_sample(&next, splitter->moment, address + length * stride,
                        (most - length) * stride);
            at = 0;
        }
        if (memcmp(first.bytes, next.bytes + at, first.size) != 0 ||
            memcmp(first.is_unset, next.is_unset + at, first.size) != 0)
            break;
    }
    return length;
}

/* Past the limit, the last field grows to stand for all the rest. */
static void add_field(struct splitter *splitter, uint32_t type, word_t address, word_t size,
                      enum field_form form)
{
    static struct sample sample;
    struct field *field = &splitter->fields[MIN(splitter->count, FIELD_LIMIT - 1)];
    if (splitter->count++ >= FIELD_LIMIT) {
        *field = (struct field){splitter->block, field->address,
                                (uint32_t)MIN(address + size - field->address, UINT32_MAX),
                                MAP_NONE, .label = "the rest"};
        return;
    }
    take_sample(&sample, splitter->moment, address, size);
    *field = (struct field){splitter->block, address, (uint32_t)MIN(size, UINT32_MAX), type,
                            .form = form};
    field->is_unset = sample.unset == (form == FIELD_RUN ? sample.size : size);
    field->is_element = splitter->is_element && form == FIELD_ONE;
    text_add(TEXT_IN(field->label), splitter->path->string);
}

static void split(struct splitter *splitter, uint32_t index, word_t address, word_t size);

/* A block without a type is taken word by word. */
static void split_elements(struct splitter *splitter, uint32_t type, word_t address, word_t size)
{
    word_t stride = type == MAP_NONE ? WORD : splitter->map->types[type].size;
    word_t count = size / stride;
    size_t start = splitter->path->length;
    for (word_t i = 0, run; i < count; i += run, text_truncate(splitter->path, start)) {
        run = count > LISTED_WHOLE ? run_length(splitter, address + i * stride, stride, count - i)
                                   : 1;
        bool is_rest =
            run < count - i && (splitter->count >= FIELD_LIMIT - 1 || i >= ELEMENTS_SEARCHED);
        run = is_rest ? count - i : run < SHORTEST_RUN && run < count - i ? 1 : run;
        if (type == MAP_NONE)
            text_printf(splitter->path, "+%" PRIuWORD "%s", i * stride, run > 1 ? "..." : "");
        else
            text_printf(splitter->path,
                        run > 1 ? "[%" PRIuWORD "..%" PRIuWORD "]" : "[%" PRIuWORD "]", i,
                        i + run - 1);
        splitter->is_element = !start && type != MAP_NONE;
        if (run > 1 || type == MAP_NONE)
            add_field(splitter, type, address + i * stride, run * stride,
                      is_rest   ? FIELD_ARRAY
                      : run > 1 ? FIELD_RUN
                                : FIELD_ONE);
        else
            split(splitter, type, address + i * stride, stride);
    }
}

static bool can_split(const struct map *map, const struct map_type *type)
{
    for (uint32_t i = 0; i < type->members.count; i++)
        if (map->members[type->members.first + i].bits ||
            map->members[type->members.first + i].type == MAP_NONE)
            return false;
    return type->kind == TYPE_STRUCT && type->members.count;
}

/* A member that does not fit in the block is left out. */
static void split_members(struct splitter *splitter, const struct map_type *type, word_t address,
                          word_t size)
{
    const struct map *map = splitter->map;
    size_t start = splitter->path->length;
    for (uint32_t i = 0; i < type->members.count; i++, text_truncate(splitter->path, start)) {
        const struct map_member *member = &map->members[type->members.first + i];
        word_t offset = (word_t)(member->value / 8), own = map->types[member->type].size;
        text_add(splitter->path, member->name && start ? "." : "");
        splitter->is_element = false;
        add_map_string(splitter->path, map, member->name);
        if (offset < size && own <= size - offset && !is_empty_array(map, type, member))
            split(splitter, member->type, address + offset, own ? own : size - offset);
    }
}

/* Inside a block, only what has pointers is taken apart: each needs a place for its arrow. */
static void split(struct splitter *splitter, uint32_t index, word_t address, word_t size)
{
    const struct map *map = splitter->map;
    const struct map_type *type = &map->types[index];
    bool opens = !splitter->depth || (splitter->depth < NESTING_LIMIT &&
                                      splitter->count < FIELD_LIMIT && has_pointers(map, index));
    splitter->depth++;
    if (opens && can_split(map, type))
        split_members(splitter, type, address, size);
    else if (opens && type->kind == TYPE_ARRAY && !type->first && has_pointers(map, index) &&
             map->types[type->element].size)
        split_elements(splitter, type->element, address, size);
    else
        add_field(splitter, index, address, size, FIELD_ONE);
    splitter->depth--;
}

static bool is_array(const struct map *map, const struct heap_node *node)
{
    const struct map_type *type = node->type == MAP_NONE ? NULL : &map->types[node->type];
    return type && !node->is_single &&
           (type->kind == TYPE_CHAR ||
            (node->block->object.size / type->size > 1 && !is_flexible(map, node->type)));
}

static bool is_text(const struct moment *moment, const struct heap_node *node)
{
    static struct sample sample;
    if (node->type != MAP_NONE)
        return moment->recording->map.types[node->type].flags & TYPE_IS_TEXT;
    take_sample(&sample, moment, node->block->object.address, node->block->object.size);
    return node->first_link == node->end_link && text_length(sample.bytes, sample.size);
}

unsigned block_fields(const struct moment *moment, const struct heap_node *node,
                      struct field *fields)
{
    TEXT(path, sizeof fields->label);
    const struct map *map = &moment->recording->map;
    struct splitter splitter = {moment, map, node->block, fields, 0, 0, path, false};
    word_t address = node->block->object.address, size = node->block->object.size;
    if (block_is_freed(node->block, moment->step) || !size) {
        *fields =
            (struct field){node->block, address, (uint32_t)MIN(size, UINT32_MAX), .type = MAP_NONE};
        return 1;
    }
    word_t one = node->type == MAP_NONE || is_flexible(map, node->type)
                     ? size
                     : MIN(size, map->types[node->type].size);
    word_t used = node->is_single ? one : size - size % one;
    if (is_text(moment, node)) {
        add_field(&splitter, node->type, address, size, FIELD_ARRAY);
    } else if (node->type == MAP_NONE || is_array(map, node)) {
        used = node->type == MAP_NONE ? align_down(size, WORD) : used;
        splitter.depth = 1;
        split_elements(&splitter, node->type, address, used);
    } else {
        split(&splitter, node->type, address, used);
    }
    used = splitter.count ? used : 0;
    splitter.is_element = false;
    text_printf(path, "+%" PRIuWORD, used);
    if (used < size)
        add_field(&splitter, MAP_NONE, address + used, size - used, FIELD_ONE);
    return MIN(splitter.count, FIELD_LIMIT);
}

void add_field_name(struct text *text, const struct moment *moment, const struct field *field)
{
    text_printf(text, "%s%s", field->label, *field->label ? " in " : "");
    add_block_name(text, moment, field->block, field->block->object.address);
}

void field_value(struct text *text, const struct moment *moment, const struct field *field)
{
    const struct map *map = &moment->recording->map;
    bool fits = field->type != MAP_NONE && map->types[field->type].size <= field->size;
    if (block_is_freed(field->block, moment->step)) {
        text_add(text, "freed");
        add_step_line(text, moment->recording,
                      deleting_step(moment->recording, &field->block->object));
        return;
    }
    uint32_t size = field->form != FIELD_RUN ? field->size
                    : fits                   ? map->types[field->type].size
                                             : WORD;
    if (!size)
        text_add(text, "no bytes");
    else if (field->is_unset)
        text_add(text, "?");
    else
        add_stored(text, moment,
                   (struct stored){fits ? field->type : MAP_NONE, field->address, size,
                                   field->form == FIELD_ARRAY, .shows_unset = true});
}

void block_value(struct text *text, const struct moment *moment, const struct heap_node *node)
{
    const struct object *object = &node->block->object;
    const struct map *map = &moment->recording->map;
    bool is_scalar_type = node->type != MAP_NONE && is_scalar(&map->types[node->type]);
    bool is_many =
        node->type == MAP_NONE ? node->first_link == node->end_link : is_array(map, node);
    word_t size = object->size,
           own = is_scalar_type && !is_many ? map->types[node->type].size : size;
    add_stored(text, moment,
               (struct stored){own <= size ? node->type : MAP_NONE, object->address,
                               (uint32_t)MIN(MIN(own, size), UINT32_MAX), is_many,
                               .shows_unset = true});
}

bool block_type(struct text *text, const struct map *map, const struct heap_node *node)
{
    if (node->type == MAP_NONE)
        return false;
    const struct map_type *type = &map->types[node->type];
    add_map_string(text, map, type->before);
    text_trim(text);
    if (is_array(map, node))
        text_printf(text, "[%" PRIuWORD "]", node->block->object.size / type->size);
    add_map_string(text, map, type->after);
    return true;
}

static bool has_one_file(const struct map *map, uint32_t file)
{
    for (uint32_t i = 0; i < map_count(map, MAP_FUNCTIONS); i++) {
        const struct map_instruction *first =
            map_instruction_at(map, map->base + map->functions[i].place);
        if (first && first->file != file && first->file != MAP_NONE)
            return false;
    }
    return true;
}

void block_event(struct text *text, const struct recording *recording, uint32_t step, bool is_short)
{
    const struct map *map = &recording->map;
    const struct map_instruction *call = step_instruction(recording, step);
    const char *name = map_string(map, call ? call->callee : 0);
    if (strncmp(name, "operator ", strlen("operator ")) == 0)
        text_add(text, name[strlen("operator ")] == 'n' ? "new" : "delete");
    else
        add_callee(text, map, call);
    if (!call || !call->line || call->file == MAP_NONE)
        return;
    if (is_short && has_one_file(map, call->file))
        text_printf(text, ", line %u", call->line);
    else
        add_position_in(text, is_short ? ", %s" : " at %s", map, call);
}
