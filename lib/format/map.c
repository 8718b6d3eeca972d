/* Opening a map, and looking up what is at an address. */
#include "lib/format/map.h"

#include "lib/format/map_check.h"

#define TABLE_ALIGNMENT 8

static const char *check_header(struct bytes file)
{
    const struct map_header *header = (const struct map_header *)file.data;
    if (!file.data)
        return "the map is missing";
    if (file.size < sizeof *header || memcmp(file.data, MAP_MAGIC, sizeof header->magic) != 0)
        return "the map is not a framewalk map";
    if (header->word != WORD || header->base >= STACK_TOP)
        return "the map is not for " ARCH_NAME;
    for (unsigned table = 0; table < MAP_TABLE_COUNT; table++) {
        struct map_span span = header->tables[table];
        if (span.first % TABLE_ALIGNMENT != 0)
            return "the map has a misaligned table";
        if (span.first + (uint64_t)span.count * map_row_sizes[table] > file.size)
            return "the map is cut short";
    }
    return NULL;
}

static const void *rows_of(const struct map_header *header, enum map_table table)
{
    return (const uint8_t *)header + header->tables[table].first;
}

const char *map_open(struct map *map, struct bytes file)
{
    const char *error = check_header(file);
    if (error)
        return error;
    const struct map_header *header = (const struct map_header *)file.data;
    *map = (struct map){
        .header = header,
        .base = (word_t)header->base,
        .strings = rows_of(header, MAP_STRINGS),
        .files = rows_of(header, MAP_FILES),
        .lines = rows_of(header, MAP_LINES),
        .sections = rows_of(header, MAP_SECTIONS),
        .functions = rows_of(header, MAP_FUNCTIONS),
        .instructions = rows_of(header, MAP_INSTRUCTIONS),
        .symbols = rows_of(header, MAP_SYMBOLS),
        .scopes = rows_of(header, MAP_SCOPES),
        .variables = rows_of(header, MAP_VARIABLES),
        .locations = rows_of(header, MAP_LOCATIONS),
        .globals = rows_of(header, MAP_GLOBALS),
        .types = rows_of(header, MAP_TYPES),
        .members = rows_of(header, MAP_MEMBERS),
    };
    return map_check_rows(map);
}

/* The last row that starts at or below `address`, or NULL. `field` is where a row has its place. */
static const void *row_from(const struct map *map, enum map_table table, size_t field,
                            word_t address)
{
    if (address < map->base)
        return NULL;
    const uint8_t *rows = rows_of(map->header, table);
    size_t low = 0;
    size_t high = map_count(map, table);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint32_t *)(rows + middle * map_row_sizes[table] + field) <=
            address - map->base)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? rows + (low - 1) * map_row_sizes[table] : NULL;
}

const struct map_instruction *map_instruction_at(const struct map *map, word_t address)
{
    const struct map_instruction *row =
        row_from(map, MAP_INSTRUCTIONS, offsetof(struct map_instruction, place), address);
    return row && address - map->base - row->place < row->length ? row : NULL;
}

const struct map_section *map_section_at(const struct map *map, word_t address)
{
    const struct map_section *row =
        row_from(map, MAP_SECTIONS, offsetof(struct map_section, place), address);
    return row && address - map->base - row->place < row->size ? row : NULL;
}

const struct map_symbol *map_symbol_at(const struct map *map, word_t address)
{
    const struct map_symbol *row =
        row_from(map, MAP_SYMBOLS, offsetof(struct map_symbol, place), address);
    return row && address - map->base - row->place < row->size ? row : NULL;
}

const struct map_global *map_global_at(const struct map *map, word_t address)
{
    const struct map_global *row =
        row_from(map, MAP_GLOBALS, offsetof(struct map_global, place), address);
    return row && address - map->base - row->place < row->size ? row : NULL;
}

const char *map_source_line(const struct map *map, uint32_t file, uint32_t line)
{
    if (file >= map_count(map, MAP_FILES) || line == 0 || line > map->files[file].lines.count)
        return NULL;
    return map_string(map, map->lines[map->files[file].lines.first + line - 1]);
}
