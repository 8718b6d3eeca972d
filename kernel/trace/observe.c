#include "kernel/trace/observe.h"

#include "kernel/cpu/cpu.h"
#include "kernel/drivers/host.h"
#include "kernel/process/memory/space.h"
#include "kernel/process/process.h"
#include "kernel/trap/vectors.h"
#include "lib/format/decode.h"

#define X87_TOP_SHIFT 11
#define RANGE_LIMIT   1024u

struct recorder recorder;

static const char *no_nx; /* why the stack runs code, though the program asked it not to */

/* The last number stands for all inputs whose names are not kept. */
static struct {
    char names[INPUT_NUMBERS - 1][INPUT_NAME_SIZE];
    unsigned count;
} inputs;

void observe_page(uintptr_t address, const uint8_t *bytes)
{
    const struct region *region = regions_at(&space_history, address);
    bool is_code = region && (region->access & (PAGE_EXECUTE | PAGE_WRITE)) == PAGE_EXECUTE;
    if (!is_code || region->name == program_name)
        recorder_page(&recorder, address, bytes);
}

void observe_code(uintptr_t pc)
{
    for (uintptr_t at = align_down(pc, PAGE_SIZE); at < pc + LONGEST_INSTRUCTION; at += PAGE_SIZE) {
        const uint8_t *bytes = space_page(at, PAGE_EXECUTE);
        if (bytes && !observe_is_made_code(at))
            recorder_page(&recorder, at, bytes);
    }
}

/* The program's file has code of its own only in the sections that are meant for that. */
bool observe_is_made_code(uintptr_t address)
{
    const struct region *region = regions_at(&space, address);
    if (!region || !(region->access & PAGE_EXECUTE))
        return no_nx && is_on_stack(address);
    if (region->name != program_name)
        return !region->contents.size;
    const struct map_section *section = map_section_at(recorder.map, address);
    return section && section->flags & SECTION_WRITABLE && !(section->flags & SECTION_EXECUTABLE);
}

bool observe_is_changed(const struct map_instruction *instruction)
{
    uintptr_t pc = recorder.map->base + instruction->place;
    const struct region *region = regions_at(&space, pc);
    uint8_t now[LONGEST_INSTRUCTION];
    if (!region || !space_read(now, pc, instruction->length))
        return false;
    struct bytes filed = bytes_part(region->contents, pc - region->start, instruction->length);
    return memcmp(now, filed.data, filed.size) != 0;
}

static unsigned input_number(const char *name)
{
    unsigned number = 0;
    while (number < inputs.count && strcmp(inputs.names[number], name) != 0)
        number++;
    if (number < inputs.count)
        return number;
    if (number == COUNT_OF(inputs.names) || strlen(name) >= INPUT_NAME_SIZE)
        return COUNT_OF(inputs.names);
    text_add(TEXT_IN(inputs.names[number]), name);
    return inputs.count++;
}

void observe_input(const char *path, uint64_t offset, uintptr_t address, size_t size)
{
    if (recorder.cut)
        return;
    write_word(&recorder.writer, TAG_INPUT_FROM,
               (word_t)offset * INPUT_NUMBERS +
                   input_number(path ? path + (*path == '/') : "standard input"));
    write_word(&recorder.writer, TAG_INPUT, address);
    write_word(&recorder.writer, TAG_INPUT_END, address + size);
}

void observe_trap(const struct trap_frame *frame, const char *name)
{
    struct trap_copy copy = {recorder.states, (uintptr_t)frame, .frame = *frame};
    copy.has_error_code =
        frame->vector < EXCEPTION_COUNT && VECTORS_WITH_ERROR >> frame->vector & 1;
    text_add(TEXT_IN(copy.name), name ? name : "");
    write_page(&recorder.writer, TRAP_ADDRESS, (const uint8_t *)&copy, sizeof copy);
}

static void report_dirty_pages(void)
{
    process_visit_dirty_pages(observe_page);
}

static void read_floats(struct floats *floats)
{
    static struct fpu_image image;
    cpu_save_fpu(&image);
    memcpy(floats->xmm, image.xmm, sizeof floats->xmm);
    memset(floats->st0, 0, sizeof floats->st0);
    if (image.in_use >> (image.status >> X87_TOP_SHIFT & 7) & 1) {
        memcpy(floats->st0, image.st[0], 10);
        floats->st0[sizeof floats->st0 - 1] = 1;
    }
}

static bool can_run(uintptr_t address)
{
    return process_is_code(address) || (no_nx && is_on_stack(address));
}

bool observe_begin(const struct map *map, uint32_t step_limit, uint8_t *block, size_t size)
{
    static const struct recorder_machine machine = {report_dirty_pages, read_floats, can_run,
                                                    observe_is_made_code};
    if (process_image.executable_stack || cpu_has_nx(&no_nx))
        no_nx = NULL;
    memset(&inputs, 0, sizeof inputs);
    return recorder_init(&recorder, &machine, map, step_limit, block, size);
}

static struct bytes name_ranges(void)
{
    static struct named_range ranges[RANGE_LIMIT];
    const struct regions *mappings = &space_history;
    size_t count = MIN(mappings->count, RANGE_LIMIT);
    for (size_t i = 0; i < count; i++) {
        ranges[i] = (struct named_range){mappings->rows[i].start, mappings->rows[i].end, ""};
        text_add(TEXT_IN(ranges[i].name), mappings->rows[i].name);
    }
    return (struct bytes){(const uint8_t *)ranges, count * sizeof *ranges};
}

static void pack(struct parcel *parcel)
{
    recorder_pack(&recorder, parcel);
    parcel->facts.may_change_code = space_code_may_change;
    parcel->facts.first_stack = process_image.first_stack;
}

void observe_send_piece(void)
{
    struct parcel so_far = {.facts.is_piece = true};
    pack(&so_far);
    parcel_write(&(struct parcel){so_far.facts, {[PART_TAPE] = so_far.parts[PART_TAPE]}},
                 host_send_recording);
    recorder.tape = recorder.tape_end;
}

void observe_end(struct parcel *parcel)
{
    pack(parcel);
    parcel->parts[PART_RANGES] = name_ranges();
    parcel->parts[PART_INPUTS] =
        (struct bytes){(const uint8_t *)inputs.names, inputs.count * sizeof *inputs.names};
    text_add(TEXT_IN(parcel->facts.no_nx), no_nx ? no_nx : "");
}
