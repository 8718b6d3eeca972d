#include "plugin/steps.h"

#include "lib/format/decode.h"
#include "plugin/cpu.h"
#include "plugin/pages.h"

#define BASE_BLOCK     ((size_t)192 << 20)
#define LARGEST_BLOCK  ((size_t)2047 << 20)
#define SMALLEST_BLOCK ((size_t)1 << 20)
#define BYTES_PER_STEP 32u

struct recorder recorder;

static word_t begun_pc;
static enum kind begun_kind;
static bool has_arrived; /* and nothing has begun since */
static bool is_unseen;   /* see TAG_UNSEEN */

/* The attempts to start a handler since the last instruction. At most, an interrupt leads to a
 * fault, that to a second and so to a double fault, and that to a third. */
static struct interrupt attempts[8];
static unsigned attempt_count;

static GPtrArray *loaded; /* for each section of code, its bytes as the boot loader left them */

static bool is_code(word_t pc)
{
    const struct map_section *section = map_section_at(recorder.map, map_linked(recorder.map, pc));
    return cpu_ring() != 0 || (section && section->flags & SECTION_EXECUTABLE);
}

bool steps_open(const struct map *map, uint32_t step_limit)
{
    static const struct recorder_machine machine = {pages_flush, pages_read_floats, is_code, NULL};
    size_t size = MIN(BASE_BLOCK + (size_t)step_limit * BYTES_PER_STEP, LARGEST_BLOCK);
    uint8_t *block;
    while (!(block = g_try_malloc(size)) && size > SMALLEST_BLOCK)
        size /= 2;
    pages_open(&recorder);
    loaded = g_ptr_array_new();
    for (uint32_t i = 0; i < map_count(map, MAP_SECTIONS); i++) {
        const struct map_section *section = &map->sections[i];
        bool has_code = section->flags & SECTION_EXECUTABLE && section->physical >= HIGH_MEMORY &&
                        (uint64_t)section->physical + section->size <= memory_size;
        g_ptr_array_add(loaded,
                        has_code ? g_memdup2(memory_at(section->physical), section->size) : NULL);
    }
    return block && recorder_init(&recorder, &machine, map, step_limit, block, size);
}

static bool is_overwritten(const struct map_instruction *instruction)
{
    const struct map *map = recorder.map;
    for (uint32_t i = 0; i < loaded->len; i++) {
        const uint8_t *bytes = loaded->pdata[i];
        uint32_t offset = instruction->place - map->sections[i].place, size = map->sections[i].size;
        if (bytes && offset < size)
            return memcmp(bytes + offset, memory_at(map->sections[i].physical + offset),
                          MIN(instruction->length, size - offset)) != 0;
    }
    return false;
}

/* The map's instruction counts only if the CPU reads the bytes as the map did. At the address where
 * a higher-half kernel was loaded, there may by now be a user's program. */
static const struct map_instruction *own_instruction(void)
{
    static const struct map_instruction unknown = {.flags = INSTRUCTION_FLOATING,
                                                   .function = MAP_NONE};
    const struct map_instruction *start = code_at(&recorder.code, cpu->pc);
    const struct map_instruction *found =
        start || !recorder.running ? start : map_instruction_at(recorder.map, cpu->pc);
    if (!found || !(cpu->mode & MODE_32) ||
        (WORD == 8 && !(cpu->mode & MODE_64) != !!(found->flags & INSTRUCTION_NARROW)))
        return NULL;
    if (cpu->pc - (recorder.map->base + found->place) >= found->length) {
        uint32_t physical = memory_find(cpu->pc + cpu->segments[SEGMENT_CS].base);
        if (physical != cpu->pc && physical != NO_MEMORY)
            return NULL;
    }
    return start && !is_overwritten(start) ? start : &unknown;
}

static void write_attempts(void)
{
    for (unsigned i = 0; i < attempt_count && !writer_is_full(&recorder.writer); i++) {
        write_tag(&recorder.writer, TAG_VECTOR);
        memcpy(recorder.writer.next, &attempts[i], sizeof attempts[i]);
        recorder.writer.next += sizeof attempts[i];
    }
}

/* The last attempt has led to a handler. A task gate pushes no frame. */
static void find_frame(struct interrupt *interrupt)
{
    word_t base = cpu->segments[SEGMENT_DS].base, pushed;
    bool has_stack_pointer = WORD == 8 || cpu_ring() != interrupt->ring;
    interrupt->frame = cpu->general[REG_SP];
    memory_read(base + interrupt_return_slot(interrupt), &pushed, WORD);
    if (pushed - interrupt->pc <= LONGEST_INSTRUCTION)
        interrupt->words = interrupt->has_error + (has_stack_pointer ? 5 : 3);
    uint32_t ends[] = {memory_find(base + interrupt->frame),
                       memory_find(base + interrupt_frame_end(interrupt) - 1)};
    for (unsigned i = 0; i < COUNT_OF(ends); i++)
        if (ends[i] != NO_MEMORY)
            pages_note_store(ends[i]);
}

static void enter_handler(const struct map_instruction *next)
{
    find_frame(&attempts[attempt_count - 1]);
    if (recorder.running)
        write_mark(&recorder.writer, TAG_INTERRUPT);
    if (recorder.states && (recorder.running || next))
        write_attempts();
    recorder.running = recorder.running && next ? &no_instruction : NULL;
}

/* The recorder would read the stores from its own address space, and so gets a stand-in. What an
 * unseen step has changed is found by comparison. */
static void finish_instruction(void)
{
    static const struct map_instruction floating = {.flags = INSTRUCTION_FLOATING};
    const struct map_instruction *done = recorder.running;
    const word_t *before = recorder.writer.fields;
    if (is_unseen)
        write_mark(&recorder.writer, TAG_UNSEEN);
    for (unsigned i = 0; !is_unseen && i < operand_count(done, before); i++)
        if (done->accesses[i].flags & ACCESS_WRITE)
            pages_write_store(operand_address(recorder.map, &done->accesses[i], before),
                              done->accesses[i].size);
    recorder.running = done->flags & INSTRUCTION_FLOATING ? &floating : &no_instruction;
}

/* A page must be on the tape before it is written to. */
static void prepare_instruction(const struct map_instruction *next)
{
    for (unsigned i = 0; i < operand_count(next, cpu->general); i++) {
        const struct map_access *access = &next->accesses[i];
        word_t address = operand_address(recorder.map, access, cpu->general);
        if (access->flags & (ACCESS_READ | ACCESS_WRITE))
            pages_use(address, access->size);
        if (access->flags == ACCESS_READ)
            pages_check(address, access->size);
    }
    if (cpu->general[REG_SP] != recorder.writer.fields[REG_SP])
        pages_use(cpu->general[REG_SP], 6 * WORD);
}

static void record(const struct map_instruction *next)
{
    if (attempt_count)
        enter_handler(next);
    else if (recorder.running)
        finish_instruction();
    else if (next && begun_kind == KIND_IRET && recorder.states)
        write_mark(&recorder.writer, TAG_RESUME);
    if (!recorder.running && !next)
        return;
    if (!recorder.states)
        pages_add_image();
    pages_flush();
    if (next)
        prepare_instruction(next);
    if (recorder.states)
        recorder_step(&recorder, next, cpu->general, cpu_flags(), cpu->pc);
    else
        recorder_start(&recorder, cpu->general, cpu_flags(), cpu->pc);
}

void steps_arrive(void)
{
    if (!recorder.cut && !has_arrived)
        record(own_instruction());
    attempt_count = 0;
    has_arrived = true;
}

void steps_begin(enum kind kind)
{
    begun_pc = cpu->pc;
    begun_kind = kind;
    has_arrived = is_unseen = false;
    if (kind == KIND_PAGING)
        pages_note_paging();
}

void steps_note_access(word_t linear, uint32_t physical)
{
    is_unseen |= !pages_confirm(linear - cpu->segments[SEGMENT_DS].base, physical);
}

/* An instruction that faults is left unfinished, with the pc still at it. */
void steps_interrupt(struct interrupt interrupt)
{
    interrupt.pc = cpu->pc;
    interrupt.sp = cpu->general[REG_SP];
    interrupt.ring = (uint8_t)cpu_ring();
    if (attempt_count ? interrupt.pc != attempts[0].pc || interrupt.sp != attempts[0].sp
                      : interrupt.cause == BY_DEVICE || interrupt.pc != begun_pc)
        steps_arrive();
    if (attempt_count < COUNT_OF(attempts))
        attempts[attempt_count++] = interrupt;
    has_arrived = false;
}

static struct {
    struct tape_writer writer;
    uint32_t states;
} mark;

void steps_mark(void)
{
    mark.writer = recorder.writer;
    mark.states = recorder.running ? recorder.states : 0;
}

/* Not if a page has come on to the tape meanwhile. */
void steps_rewind(void)
{
    if (!mark.states || recorder.cut || mark.writer.end != recorder.writer.end)
        return;
    recorder.writer = mark.writer;
    recorder.tape_end = mark.writer.next;
    recorder.states = mark.states;
}

void steps_end(struct parcel *parcel)
{
    if (recorder.states && !recorder.cut) {
        write_attempts();
        recorder_stop(&recorder, cpu->general, cpu_flags(), cpu->pc);
    }
    recorder_pack(&recorder, parcel);
    parcel->facts.final_pc = cpu->pc;
    parcel->facts.final_sp = cpu->general[REG_SP];
    for (unsigned part = 0; part < FIRST_PARTS; part++)
        parcel->facts.first_stack.starts[part] = STACK_TOP;
    parcel->parts[PART_SCREEN] =
        (struct bytes){memory_at(screen_start), sizeof(struct text_screen)};
}
