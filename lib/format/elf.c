/* Reading an ELF file's program headers. The two classes have the same fields at different
 * offsets, so a table of offsets stands in for two sets of structs. */
#include "lib/format/elf.h"

#include "lib/base/machine.h"

enum { AT_CLASS = 4, AT_BYTE_ORDER = 5, AT_TYPE = 16, AT_MACHINE = 18, AT_ENTRY_POINT = 24 };
enum { LOW_BYTE_FIRST = 1 };
enum { ET_EXEC = 2, ET_DYN = 3 };
enum { PT_LOAD = 1, PT_INTERP = 3, PT_GNU_STACK = 0x6474e551 };

struct layout {
    uint8_t word, class, machine, size, header_size;
    uint64_t address_limit;
    struct {
        uint8_t headers, header_size, header_count;
    } file;
    struct {
        uint8_t flags, offset, address, file_size, size;
    } segment;
};

static const struct layout layout_32 = {
    .word = 4,
    .class = 1,
    .machine = 3,
    .size = 52,
    .header_size = 32,
    .address_limit = 1ull << 32,
    .file = {.headers = 28, .header_size = 42, .header_count = 44},
    .segment = {.flags = 24, .offset = 4, .address = 8, .file_size = 16, .size = 20},
};

static const struct layout layout_64 = {
    .word = 8,
    .class = 2,
    .machine = 62,
    .size = 64,
    .header_size = 56,
    .address_limit = 1ull << 47,
    .file = {.headers = 32, .header_size = 54, .header_count = 56},
    .segment = {.flags = 4, .offset = 8, .address = 16, .file_size = 32, .size = 40},
};

static uint64_t number_at(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

static bool is_in_file(struct bytes file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset;
}

static const char *check_identity(struct bytes file, const struct layout *layout)
{
    if (file.size < 4 || memcmp(file.data, "\177ELF", 4) != 0)
        return "it is not an ELF file";
    if (file.size < layout->size)
        return "its ELF header is cut short";
    if (file.data[AT_CLASS] != layout->class || file.data[AT_BYTE_ORDER] != LOW_BYTE_FIRST ||
        number_at(file.data + AT_MACHINE, 2) != layout->machine)
        return layout->word == 4 ? "it is not an i386 program" : "it is not an x86-64 program";
    uint64_t type = number_at(file.data + AT_TYPE, 2);
    if (type != ET_EXEC && type != ET_DYN)
        return "it is an ELF file, but not a linked program";
    return NULL;
}

static const char *add_segment(struct elf *elf, struct elf_segment segment, uint64_t limit)
{
    if (segment.file_size > segment.size)
        return "a segment has more bytes in the file than in memory";
    if (segment.size == 0)
        return NULL;
    if (segment.file_size == 0)
        segment.offset = 0;
    else if (!is_in_file(elf->file, segment.offset, segment.file_size))
        return "a segment is cut short";
    else if ((segment.address - segment.offset) % PAGE_SIZE != 0)
        return "a segment is not aligned with its place in the file";
    if (segment.address > limit || segment.size > limit - segment.address)
        return "a segment lies outside the address space";
    if (elf->segment_count == ELF_MAX_SEGMENTS)
        return "it has too many segments";

    elf->segments[elf->segment_count++] = segment;
    elf->low = MIN(elf->low, segment.address / PAGE_SIZE * PAGE_SIZE);
    elf->high =
        MAX(elf->high, (segment.address + segment.size + PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE);
    return NULL;
}

static const char *set_interpreter(struct elf *elf, struct elf_segment path)
{
    if (path.file_size < 2 || !is_in_file(elf->file, path.offset, path.file_size) ||
        elf->file.data[path.offset + path.file_size - 1] != '\0')
        return "the name of its dynamic loader is damaged";
    elf->interpreter = (const char *)elf->file.data + path.offset;
    return NULL;
}

static const char *read_header(struct elf *elf, const uint8_t *header, const struct layout *layout)
{
    struct elf_segment segment = {
        .address = number_at(header + layout->segment.address, layout->word),
        .size = number_at(header + layout->segment.size, layout->word),
        .offset = number_at(header + layout->segment.offset, layout->word),
        .file_size = number_at(header + layout->segment.file_size, layout->word),
        .flags = (unsigned)number_at(header + layout->segment.flags, 4),
    };
    switch (number_at(header, 4)) {
    case PT_LOAD:
        return add_segment(elf, segment, layout->address_limit);
    case PT_INTERP:
        return set_interpreter(elf, segment);
    case PT_GNU_STACK:
        elf->stack = segment.flags & ELF_EXECUTE ? ELF_STACK_EXECUTABLE : ELF_STACK_DATA;
        return NULL;
    default:
        return NULL;
    }
}

static uint64_t address_of_offset(const struct elf *elf, uint64_t offset)
{
    for (unsigned i = 0; i < elf->segment_count; i++) {
        const struct elf_segment *segment = &elf->segments[i];
        if (offset - segment->offset < segment->file_size)
            return segment->address + (offset - segment->offset);
    }
    return 0;
}

const char *elf_read(struct elf *elf, struct bytes file, unsigned word)
{
    const struct layout *layout = word == 4 ? &layout_32 : &layout_64;
    const char *error = check_identity(file, layout);
    if (error)
        return error;

    *elf = (struct elf){
        .file = file,
        .position_independent = number_at(file.data + AT_TYPE, 2) == ET_DYN,
        .entry = number_at(file.data + AT_ENTRY_POINT, word),
        .low = UINT64_MAX,
        .header_size = (unsigned)number_at(file.data + layout->file.header_size, 2),
        .header_count = (unsigned)number_at(file.data + layout->file.header_count, 2),
    };
    uint64_t offset = number_at(file.data + layout->file.headers, word);
    if (elf->header_size != layout->header_size)
        return "its program headers have the wrong size";
    if (!is_in_file(file, offset, (uint64_t)elf->header_count * elf->header_size))
        return "its program headers are cut short";

    for (size_t i = 0; i < elf->header_count && !error; i++)
        error = read_header(elf, file.data + offset + i * elf->header_size, layout);
    if (error)
        return error;
    if (elf->segment_count == 0)
        return "it has nothing to load";
    if (elf->entry < elf->low || elf->entry >= elf->high)
        return "its entry point is outside its segments";
    elf->headers = address_of_offset(elf, offset);
    return NULL;
}
