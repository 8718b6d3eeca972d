/* The passes that turn an ELF file into a map, in order. */
#include "tools/map/build.h"

#include "tools/map/dwarf/debug.h"
#include "tools/map/facts/facts.h"
#include "tools/map/facts/warnings.h"
#include "tools/map/facts/weakened.h"

static void fill_header(struct tables *tables, const struct image *image,
                        const struct map_request *request)
{
    struct map_header *header = &tables->header;
    header->base = image->run_base;
    header->word = image->word;
    header->constructor = MAP_NONE;
    header->ignored = request->ignored;
    header->name = tables_string(tables, request->name);
    header->options = tables_string(tables, request->options);
    header->question = tables_string(tables, request->question);
    header->advice = tables_string(tables, request->advice);
}

/* Then the entry point is the user's too, and its steps are of interest. */
static bool entry_calls(const struct code *code, uint32_t place)
{
    uint32_t entry = code_function_at(code, code->image->entry);
    FOR_EACH_ELEMENT (const struct instruction, instruction, code->instructions)
        if (instruction->row.function == entry && instruction->destination == place)
            return true;
    return false;
}

static bool choose_start(const struct code *code, struct map_header *header, GError **error)
{
    const struct symbol *main_symbol = symbol_named(code->image, "main", NULL);
    if (code->image->is_kernel) {
        bool has_entry = code_instruction_at(code, code->image->entry);
        header->flags |= MAP_OF_KERNEL;
        header->start_kind = has_entry ? START_AT_ENTRY : START_AT_MAIN;
        header->start = code->image->entry;
        return code->instructions->len || fail(error, "it has no code of its own");
    }
    header->flags = ownership_includes_library(code) ? MAP_INCLUDES_LIBRARY : 0;
    /* Without a _start, the linker takes the first instruction for the entry point. */
    if (main_symbol && main_symbol->place != code->image->entry &&
        code_function_at(code, main_symbol->place) != MAP_NONE &&
        !entry_calls(code, main_symbol->place)) {
        header->start_kind = START_AT_MAIN;
        header->start = main_symbol->place;
        if (code->startup.is_present)
            header->constructor = startup_first_constructor(code);
    } else if (code->startup.is_present) {
        header->start_kind = START_AT_FIRST_ARGUMENT;
        header->start = code->startup.call;
    } else {
        header->start_kind = START_AT_ENTRY;
        header->start = code->image->entry;
    }
    return code->instructions->len || fail(error, "it has no code of its own");
}

/* Assembly that lacks its `.text` has its code among the data. Whether that runs is the CPU's to
 * say. */
static void take_for_code(const struct image *image, uint32_t place)
{
    struct section *section = image_section_at(image, place);
    if (section && section->bytes && !section->marks)
        section->marks = g_malloc0(section->size);
}

static bool find_code(struct code *code, struct tables *tables, const GPtrArray *only,
                      GError **error)
{
    const struct symbol *main_symbol = symbol_named(code->image, "main", NULL);
    take_for_code(code->image, code->image->entry);
    if (main_symbol)
        take_for_code(code->image, main_symbol->place);
    code->startup = startup_find(code->image);
    if (code->image->is_kernel && code->image->word == 8)
        kernel_mark_narrow(code->image);
    if (!only)
        ownership_mark(code);
    else if (!code->image->is_kernel)
        return fail(error, "--only is for a kernel, and this has no Multiboot header");
    else if (!kernel_mark_chosen(code->image, only, error))
        return false;
    discover_instructions(code);
    functions_divide(code, tables);
    for (uint32_t index = 0; index < code->functions->len; index++)
        prologue_mark(code, code_function(code, index));
    canaries_mark(code);
    library_name(code, tables);
    return true;
}

/* By its source file; without one, by a label that has neither a type nor CFI. */
static void mark_handwritten(const struct code *code, const struct tables *tables,
                             struct function *function)
{
    struct map_function *row = &function->row;
    uint32_t file = code_instruction(code, function->first)->row.file;
    const struct symbol *symbol = symbol_at(code->image, row->place);
    bool is_by_hand = !(row->flags & FUNCTION_HAS_CFI) && symbol && symbol->type == STT_NOTYPE;
    if (file != MAP_NONE) {
        uint32_t name = TABLE_ROW(tables, MAP_FILES, struct map_file, file)->name;
        is_by_hand = g_regex_match_simple(
            "(?i)\\.(s|n?asm)$", TABLE_ROW(tables, MAP_STRINGS, char, name), G_REGEX_RAW, 0);
    }
    if (is_by_hand && !(row->flags & (FUNCTION_HAS_DEBUG_INFO | FUNCTION_IS_THUNK)))
        row->flags |= FUNCTION_HANDWRITTEN;
}

static void copy_rows(const struct code *code, struct tables *tables)
{
    FOR_EACH_ELEMENT (const struct section, section, code->image->sections) {
        struct map_section row = {tables_string(tables, section->name), section->place,
                                  section->size, section->flags, section->physical};
        tables_add(tables, MAP_SECTIONS, &row);
    }
    for (uint32_t index = 0; index < code->functions->len; index++)
        tables_add(tables, MAP_FUNCTIONS, &code_function(code, index)->row);
    for (uint32_t index = 0; index < code->instructions->len; index++) {
        struct instruction *instruction = code_instruction(code, index);
        instruction->row.extension = tables_string(tables, instruction->extension);
        tables_add(tables, MAP_INSTRUCTIONS, &instruction->row);
    }
}

static GBytes *build(struct image *image, const struct map_request *request, GError **error)
{
    symbols_read(image);
    imports_read(image);
    unwind_read(image);
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(struct function));
    g_autoptr(GRegex) own_names = runtime_own_names(image);
    struct code code = {image, .instructions = instructions, functions, own_names};
    struct tables tables;
    struct debug debug;
    GBytes *map = NULL;

    tables_init(&tables);
    fill_header(&tables, image, request);
    debug_open(&debug, &code, &tables);
    if (find_code(&code, &tables, request->only, error) &&
        choose_start(&code, &tables.header, error)) {
        lines_read(&debug);
        if (request->dump)
            weakened_find_optimized(&code, request->dump);
        subprograms_describe(&debug);
        declarations_compare(&debug);
        arrivals_follow(&code, &tables);
        globals_list(&debug);
        callees_describe(&debug);
        for (uint32_t index = 0; index < functions->len; index++)
            mark_handwritten(&code, &tables, code_function(&code, index));
        recursion_mark(&code);
        if (request->debug_info == DEBUG_INFO_DROPPED ||
            (request->debug_info == DEBUG_INFO_ASKED_FOR && !request->dump))
            weakened_find_undescribed(&code, request->debug_info == DEBUG_INFO_DROPPED);
        for (uint32_t index = 0; index < functions->len; index++)
            buffers_find(&code, &tables, code_function(&code, index));
        inlining_describe(&debug);
        if (request->dump)
            facts_match(&code, &tables, request->dump);
        if (request->messages)
            warnings_match(&code, &tables, request->messages);
        copy_rows(&code, &tables);
        if (request->on_draft)
            request->on_draft(tables_pack(&tables), request->data);
        if (listing_read(&code, &tables, error))
            map = tables_pack(&tables);
    }
    debug_close(&debug);
    tables_clear(&tables);
    return map;
}

GBytes *map_build(const struct map_request *request, GError **error)
{
    struct image image;
    GBytes *map = image_open(&image, request->elf_path, request->kernel_entry, error)
                      ? build(&image, request, error)
                      : NULL;
    image_close(&image);
    if (!map)
        g_prefix_error(error, "%s: ", request->name ? request->name : request->elf_path);
    return map;
}
