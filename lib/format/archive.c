/* Reading the boot archive in place. */
#include "lib/format/archive.h"

#include "lib/base/machine.h"
#include "lib/base/text.h"
#include "lib/format/ustar.h"

struct reader {
    struct bytes rest;
    const struct ustar_header *header;
    struct bytes contents;
    const char *error;
};

/* Octal digits, with spaces before and a space or NUL after. UINT64_MAX for anything else. */
static uint64_t parse_octal(const char *field, size_t size)
{
    size_t i = 0;
    while (i < size && field[i] == ' ')
        i++;
    uint64_t value = 0;
    for (; i < size && field[i] != '\0' && field[i] != ' '; i++) {
        if (field[i] < '0' || field[i] > '7')
            return UINT64_MAX;
        value = value * 8 + (unsigned)(field[i] - '0');
    }
    return value;
}

static bool fail(struct reader *reader, const char *error)
{
    reader->error = error;
    return false;
}

/* False at the end, or with `error` set. */
static bool next_member(struct reader *reader)
{
    if (reader->rest.size < USTAR_BLOCK)
        return fail(reader, "the boot archive is cut short");
    const struct ustar_header *header = (const struct ustar_header *)reader->rest.data;
    if (header->name[0] == '\0')
        return false;
    if (memcmp(header->magic, USTAR_MAGIC, strlen(USTAR_MAGIC)) != 0)
        return fail(reader, "the boot archive is not a plain ustar file");

    size_t room = align_down(reader->rest.size - USTAR_BLOCK, USTAR_BLOCK);
    uint64_t size = parse_octal(header->size, sizeof header->size);
    if (size == UINT64_MAX)
        return fail(reader, "the boot archive has a damaged header");
    if (size > room)
        return fail(reader, "the boot archive is cut short");

    size_t length = USTAR_BLOCK + align_up((size_t)size, USTAR_BLOCK);
    reader->header = header;
    reader->contents = (struct bytes){reader->rest.data + USTAR_BLOCK, (size_t)size};
    reader->rest = (struct bytes){reader->rest.data + length, reader->rest.size - length};
    return true;
}

static bool has_right_checksum(const struct ustar_header *header)
{
    return ustar_checksum(header) == parse_octal(header->checksum, sizeof header->checksum);
}

const char *archive_check(struct bytes archive)
{
    struct reader reader = {.rest = archive};
    while (next_member(&reader))
        if (!has_right_checksum(reader.header))
            return "the boot archive has a damaged header";
    return reader.error;
}

struct bytes archive_find(struct bytes archive, const char *name)
{
    struct reader reader = {.rest = archive};
    if (strlen(name) > sizeof reader.header->name)
        return (struct bytes){0};
    while (next_member(&reader))
        if (reader.header->type == USTAR_REGULAR &&
            strncmp(reader.header->name, name, sizeof reader.header->name) == 0)
            return reader.contents;
    return (struct bytes){0};
}

static struct bytes find_part(struct bytes archive, unsigned index, const char *part)
{
    TEXT(name, 40);
    text_printf(name, "programs/%u/%s", index, part);
    return archive_find(archive, name->string);
}

bool archive_program(struct bytes archive, unsigned index, struct program *program)
{
    *program = (struct program){
        .elf = find_part(archive, index, "elf"),
        .map = find_part(archive, index, "map"),
        .arguments = find_part(archive, index, "arguments"),
        .environment = find_part(archive, index, "environment"),
        .input = find_part(archive, index, "stdin"),
        .at = find_part(archive, index, "at"),
        .parcel = find_part(archive, index, "parcel"),
    };
    if (!program->environment.data)
        program->environment =
            (struct bytes){(const uint8_t *)DEFAULT_ENVIRONMENT, sizeof DEFAULT_ENVIRONMENT};
    return program->elf.data != NULL;
}
