#include "lib/format/parcel.h"

#include "lib/format/tape.h"

#define MAGIC     (WORD == 4 ? "fwalk-32" : "fwalk-64")
#define ALIGNMENT 8u

struct header {
    char magic[8];
    uint32_t checksum;
    uint32_t sizes[PART_COUNT];
    struct run_facts facts;
} __attribute__((aligned(ALIGNMENT)));

_Static_assert(sizeof(struct header) == (WORD == 4 ? 240 : 296), "every home reads one layout");

static size_t padding_after(size_t size)
{
    return -size % ALIGNMENT;
}

static uint32_t mix(uint32_t sum, const void *data, size_t size)
{
    const uint32_t odd = 0x9e3779b1; /* so no single change is lost */
    const uint8_t *bytes = data;
    for (; size >= sizeof sum; size -= sizeof sum, bytes += sizeof sum)
        sum = (sum + *(const loose_u32 *)bytes) * odd;
    while (size--)
        sum = (sum + *bytes++) * odd;
    return sum;
}

static uint32_t checksum(const struct run_facts *facts, const struct bytes parts[PART_COUNT])
{
    uint32_t sum = mix(0, facts, sizeof *facts);
    for (unsigned part = 0; part < PART_COUNT; part++)
        sum = mix(sum + (uint32_t)parts[part].size, parts[part].data, parts[part].size);
    return sum;
}

void parcel_write(const struct parcel *parcel, void (*write)(const char *bytes, size_t size))
{
    static const char zeros[ALIGNMENT];
    static struct header header; /* in one piece of physical memory, as a device needs */
    header = (struct header){.facts = parcel->facts};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    header.checksum = checksum(&header.facts, parcel->parts);
    for (unsigned part = 0; part < PART_COUNT; part++)
        header.sizes[part] = (uint32_t)parcel->parts[part].size;
    write((const char *)&header, sizeof header);
    for (unsigned part = 0; part < PART_COUNT; part++) {
        write((const char *)parcel->parts[part].data, header.sizes[part]);
        write(zeros, padding_after(header.sizes[part]));
    }
}

#define IS_STRING(array) ((array)[sizeof(array) - 1] == '\0')

static bool has_sound_rows(const struct bytes parts[PART_COUNT])
{
    const struct output_piece *pieces = (const void *)parts[PART_PIECES].data;
    const struct refusal *refusals = (const void *)parts[PART_REFUSALS].data;
    const struct named_range *ranges = (const void *)parts[PART_RANGES].data;
    const struct source *sources = (const void *)parts[PART_SOURCES].data;
    bool is_sound = true;
    uint32_t end = 0;
    for (size_t i = 0; i < parts[PART_PIECES].size / sizeof *pieces; end = pieces[i++].end)
        is_sound &= pieces[i].start == end && pieces[i].end >= end;
    for (size_t i = 0; i < parts[PART_REFUSALS].size / sizeof *refusals; i++)
        is_sound &= IS_STRING(refusals[i].name);
    for (size_t i = 0; i < parts[PART_RANGES].size / sizeof *ranges; i++)
        is_sound &= IS_STRING(ranges[i].name);
    for (size_t i = 0; i < parts[PART_SOURCES].size / sizeof *sources; i++)
        is_sound &= IS_STRING(sources[i].input);
    return is_sound && end == parts[PART_OUTPUT].size;
}

static bool has_sound_facts(const struct run_facts *facts)
{
    const word_t *starts = facts->first_stack.starts;
    for (unsigned part = 0; part < FIRST_PARTS; part++)
        if (starts[part] - STACK_LIMIT > STACK_SIZE || (part && starts[part] < starts[part - 1]))
            return false;
    return facts->cut <= CUT_BY_EXCERPT && facts->outcome.ending <= ENDED_BY_TRIPLE_FAULT &&
           facts->outcome.code >= 0 && facts->outcome.code <= (int)UINT8_MAX &&
           facts->outcome.access <= FAULT_EXECUTE && IS_STRING(facts->no_nx);
}

bool parcel_is_piece(struct bytes bytes)
{
    const struct header *header = (const struct header *)bytes.data;
    return bytes.size >= sizeof *header && header->facts.is_piece;
}

const char *parcel_read(struct parcel *parcel, struct bytes *bytes)
{
    const struct header *header = (const struct header *)bytes->data;
    if (bytes->size < sizeof *header)
        return "the recording is cut short";
    if (memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return "this is no recording of a program for " ARCH_NAME;
    parcel->facts = header->facts;
    size_t used = sizeof *header;
    for (unsigned part = 0; part < PART_COUNT; part++) {
        uint64_t size = (uint64_t)header->sizes[part] + padding_after(header->sizes[part]);
        if (size > bytes->size - used)
            return "the recording is cut short";
        parcel->parts[part] = (struct bytes){bytes->data + used, header->sizes[part]};
        used += (size_t)size;
    }
    if (header->checksum != checksum(&header->facts, parcel->parts) ||
        !has_sound_facts(&parcel->facts) || !has_sound_rows(parcel->parts) ||
        !tape_is_sound(parcel->parts[PART_TAPE]))
        return "the recording is damaged";
    *bytes = (struct bytes){bytes->data + used, bytes->size - used};
    return NULL;
}
