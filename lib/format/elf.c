/* Reading an ELF file's program headers. */
#include "lib/format/elf.h"

#include "lib/base/machine.h"

enum { CLASS = WORD / 4, LOW_BYTE_FIRST = 1, MACHINE = WORD == 4 ? 3 : 62 };
enum { ET_EXEC = 2, ET_DYN = 3 };
enum { PT_LOAD = 1, PT_INTERP = 3, PT_GNU_STACK = 0x6474e551 };

#define ADDRESS_LIMIT (1ull << (WORD == 4 ? 32 : 47))

struct __attribute__((packed, may_alias)) file_header {
    uint8_t magic[4], class, byte_order, more_identity[10];
    uint16_t type, machine;
    uint32_t version;
    word_t entry, headers, sections;
    uint32_t flags;
    uint16_t size, header_size, header_count, about_sections[3];
};

/* The flags stand where they leave no padding, which depends on the word size. */
struct __attribute__((packed, may_alias)) program_header {
    uint32_t type;
#if WORD_BITS == 32
    word_t offset, address, physical_address, file_size, size, flags, alignment;
#else
    uint32_t flags;
    word_t offset, address, physical_address, file_size, size, alignment;
#endif
};

static bool is_in_file(struct bytes file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset;
}

static const char *check_header(struct bytes file, const struct file_header *header)
{
    if (file.size < 4 || memcmp(file.data, "\177ELF", 4) != 0)
        return "it is not an ELF file";
    if (file.size < sizeof *header)
        return "its ELF header is cut short";
    if (header->class != CLASS || header->byte_order != LOW_BYTE_FIRST ||
        header->machine != MACHINE)
        return "it is not an " ARCH_NAME " program";
    if (header->type != ET_EXEC && header->type != ET_DYN)
        return "it is an ELF file, but not a linked program";
    if (header->header_size != sizeof(struct program_header))
        return "its program headers have the wrong size";
    if (!is_in_file(file, header->headers, (uint64_t)header->header_count * header->header_size))
        return "its program headers are cut short";
    return NULL;
}

static const char *add_segment(struct elf *elf, struct elf_segment segment)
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
    if (segment.address > ADDRESS_LIMIT || segment.size > ADDRESS_LIMIT - segment.address)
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

static const char *read_header(struct elf *elf, const struct program_header *header)
{
    struct elf_segment segment = {header->address, header->size, header->offset, header->file_size,
                                  header->flags};
    switch (header->type) {
    case PT_LOAD:
        return add_segment(elf, segment);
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

const char *elf_read(struct elf *elf, struct bytes file)
{
    const struct file_header *header = (const void *)file.data;
    const char *error = check_header(file, header);
    if (error)
        return error;

    *elf = (struct elf){
        .file = file,
        .position_independent = header->type == ET_DYN,
        .entry = header->entry,
        .low = UINT64_MAX,
        .header_size = header->header_size,
        .header_count = header->header_count,
    };
    const struct program_header *headers = (const void *)(file.data + header->headers);
    for (size_t i = 0; i < elf->header_count && !error; i++)
        error = read_header(elf, &headers[i]);
    if (error)
        return error;
    if (elf->segment_count == 0)
        return "it has nothing to load";
    if (elf->entry < elf->low || elf->entry >= elf->high)
        return "its entry point is outside its segments";
    elf->headers = address_of_offset(elf, header->headers);
    return NULL;
}
