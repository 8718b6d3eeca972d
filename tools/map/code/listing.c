/* objdump is given the own instructions back to back, not the ELF file. So it spends no time on
 * libraries and cannot lose step in data. The only text that depends on an instruction's address
 * is the target of a jump or call, which is written here as objdump would write it. */
#include "tools/base/child.h"
#include "tools/base/files.h"
#include "tools/map/base/demangle.h"
#include "tools/map/code/code.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { NOP = 0x90 };

/* Where objdump may see another length than Zydis, NOPs bring it back into step. */
static unsigned padded_length(const struct instruction *instruction)
{
    bool is_doubtful = instruction->may_join_next ||
                       (instruction->may_be_data && instruction->row.operation == OPERATION_OTHER);
    return instruction->row.length + (is_doubtful ? ZYDIS_MAX_INSTRUCTION_LENGTH : 0);
}

/* One run of objdump reads either 32-bit or 64-bit code. */
struct listing {
    const struct code *code;
    bool is_narrow;
    GPtrArray *instructions;
};

static bool write_instructions(const struct listing *listing, int input, GError **error)
{
    const struct code *code = listing->code;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (unsigned index = 0; index < listing->instructions->len; index++) {
        const struct instruction *instruction = listing->instructions->pdata[index];
        const struct map_instruction *row = &instruction->row;
        const struct section *section = image_section_at(code->image, row->place);
        g_byte_array_append(bytes, section->bytes + (row->place - section->place), row->length);
        for (unsigned length = row->length; length < padded_length(instruction); length++)
            g_byte_array_append(bytes, &(uint8_t){NOP}, 1);
    }
    return write_all(input, bytes->data, bytes->len) ||
           fail(error, "cannot pass its code to objdump: %s", g_strerror(errno));
}

/* It writes to a file in memory, so that it never waits for its reader. */
static bool start(struct child *objdump, const struct listing *listing, const char *syntax,
                  int input, int output, GError **error)
{
    child_add_words(objdump,
                    X86_PREFIX "objdump --disassemble-all --disassemble-zeroes --no-show-raw-insn "
                               "--target=binary -m %s -M %s /dev/fd/%d",
                    listing->code->image->word == 4 || listing->is_narrow ? "i386" : "i386:x86-64",
                    syntax, child_give(objdump, dup(input)));
    return child_start(objdump, output, error);
}

static void append_destination(GString *text, const struct image *image, uint32_t place)
{
    uint64_t address = image->run_base + (image->is_kernel ? place : (uint64_t)(int32_t)place);
    g_string_append_printf(text, "%" PRIx64, image->word == 4 ? (uint32_t)address : address);
    const struct import *stub = import_at(image->stubs, place);
    const struct symbol *symbol = symbol_before(image, place);
    if (!stub && !symbol)
        return;
    g_autofree char *name = demangle(stub ? stub->name : symbol->name);
    if (stub)
        g_string_append_printf(text, " <%s@plt>", name);
    else if (symbol->place == place)
        g_string_append_printf(text, " <%s>", name);
    else
        g_string_append_printf(text, " <%s+0x%x>", name, place - symbol->place);
}

static uint32_t tidy(const struct image *image, struct tables *tables,
                     const struct instruction *instruction, const char *raw)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *raw && *raw != '#'; raw++)
        if (*raw != ' ' || (raw[1] && raw[1] != ' ' && raw[1] != '#'))
            g_string_append_c(text, *raw);
    const char *last_space = strrchr(text->str, ' ');
    if (instruction->destination != MAP_NONE && last_space) {
        g_string_truncate(text, last_space + 1 - text->str);
        append_destination(text, image, instruction->destination);
    }
    return tables_string(tables, text->str);
}

/* Lines look like "  1c:\tpush   %ebp". `field` is the offset of `att` or `intel`. */
static void parse(const struct listing *listing, struct tables *tables, char *lines, size_t field)
{
    uint32_t index = 0;
    uint64_t expected = 0;
    char *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *text;
        uint64_t offset = g_ascii_strtoull(line, &text, 16);
        if (!g_str_has_prefix(text, ":\t"))
            continue;
        for (; index < listing->instructions->len && expected <= offset; index++) {
            const struct instruction *instruction = listing->instructions->pdata[index];
            struct map_instruction *row =
                TABLE_ROW(tables, MAP_INSTRUCTIONS, struct map_instruction,
                          instruction - code_instruction(listing->code, 0));
            G_STRUCT_MEMBER(uint32_t, row, field) = tidy(listing->code->image, tables, instruction,
                                                         expected == offset ? text + 2 : "(bad)");
            expected += padded_length(instruction);
        }
    }
}

static bool finish(struct child *objdump, int output, const struct listing *listing,
                   struct tables *tables, size_t field, GError **error)
{
    int status = child_wait(objdump);
    g_autofree char *lines = scratch_text(output);
    if (status)
        return fail(error, "objdump cannot disassemble it: %.200s", g_strstrip(lines));
    parse(listing, tables, lines, field);
    return true;
}

static bool read_part(const struct code *code, bool is_narrow, struct tables *tables,
                      GError **error)
{
    g_autoptr(GPtrArray) instructions = g_ptr_array_new();
    FOR_EACH_ELEMENT (struct instruction, instruction, code->instructions)
        if (is_narrow == !!(instruction->row.flags & INSTRUCTION_NARROW))
            g_ptr_array_add(instructions, instruction);
    if (!instructions->len)
        return true;
    const struct listing *listing = &(struct listing){code, is_narrow, instructions};
    g_auto(descriptor) input = scratch_open(error);
    g_auto(descriptor) att_text = input < 0 ? -1 : scratch_open(error);
    g_auto(descriptor) intel_text = att_text < 0 ? -1 : scratch_open(error);
    g_autoptr(Child) att = child_new("binutils"), intel = child_new("binutils");
    return intel_text >= 0 && write_instructions(listing, input, error) &&
           start(att, listing, "att", input, att_text, error) &&
           start(intel, listing, "intel", input, intel_text, error) &&
           finish(att, att_text, listing, tables, offsetof(struct map_instruction, att), error) &&
           finish(intel, intel_text, listing, tables, offsetof(struct map_instruction, intel),
                  error);
}

bool listing_read(const struct code *code, struct tables *tables, GError **error)
{
    return read_part(code, false, tables, error) && read_part(code, true, tables, error);
}
