#include "lib/record/effects.h"

#include "lib/record/checks.h"

#define ARGUMENTS_READ_LIMIT 1024u

void recorder_page(struct recorder *recorder, word_t address, const uint8_t *bytes)
{
    word_t low, high;
    if (history_compare(&recorder->recording.history, address, bytes, PAGE_SIZE,
                        recorder_stamp(recorder), &low, &high) &&
        is_on_stack(address))
        check_overwrites(recorder, low, high);
}

static SELDOM void record_floats(struct recorder *recorder)
{
    struct floats floats;
    word_t low, high;
    recorder->machine->read_floats(&floats);
    history_compare(&recorder->recording.history, FLOATS_ADDRESS, (const uint8_t *)&floats,
                    sizeof floats, recorder_stamp(recorder), &low, &high);
}

SELDOM void record_unknown_effects(struct recorder *recorder)
{
    recorder->machine->report_dirty_pages();
    record_floats(recorder);
}

/* Without a declaration to go by, a function's arguments are the words above its return address
 * that it reads through its own stack or frame pointer, or one after another as va_arg does. */
static void note_argument_read(struct recorder *recorder, const struct map_access *access,
                               word_t address)
{
    struct call *call = recorder->top->call;
    word_t offset = address - call->cfa;
    uint32_t flags = call_flags(&recorder->recording, call);
    if (offset >= ARGUMENTS_READ_LIMIT || access->base == REG_NONE ||
        (flags & (FUNCTION_HAS_DEBUG_INFO | FUNCTION_VARIADIC)) == FUNCTION_HAS_DEBUG_INFO)
        return;
    word_t base = recorder->recording.states.latest.general[access->base];
    bool from_frame = access->base == REG_SP || (access->base == REG_BP && base < call->cfa) ||
                      (flags & FUNCTION_REALIGNS && base == call->cfa);
    bool is_next = flags & FUNCTION_VARIADIC && offset <= call->arguments_read + 4 * WORD;
    if (from_frame || is_next)
        call->arguments_read =
            (uint16_t)MAX(call->arguments_read, align_up(offset + access->size, WORD));
}

static SELDOM void note_moved_save(struct recorder *recorder,
                                   const struct map_instruction *instruction, word_t address)
{
    if (instruction->flags & INSTRUCTION_STORES_CANARY)
        calls_add_save(recorder, SAVED_CANARY, address);
    else if (instruction->source < GENERAL_REGISTERS)
        calls_note_store(recorder, instruction->source, address, false);
}

static void check_stack_access(struct recorder *recorder, const struct map_instruction *instruction,
                               const struct map_access *access, word_t address)
{
    const struct live_call *top = recorder->top;
    if (address < recorder->recording.states.latest.general[REG_SP])
        check_below_stack_pointer(recorder, access, address);
    if (access->flags & ACCESS_READ) {
        if (address >= top->call->cfa)
            note_argument_read(recorder, access, address);
        if (!(*written_bits(recorder, address) & written_mask(address, access->size)))
            check_unwritten_read(recorder, address, access->size);
    }
    if (access->flags & ACCESS_WRITE) {
        if (address + access->size > top->lowest_save)
            check_overwrites(recorder, address, address + access->size);
        if (instruction->flags & (INSTRUCTION_STORES_CANARY | INSTRUCTION_PROLOGUE))
            note_moved_save(recorder, instruction, address);
    }
}

static void record_access(struct recorder *recorder, const struct map_instruction *instruction,
                          const struct map_access *access)
{
    struct recording *recording = &recorder->recording;
    word_t address = access_address(&recording->map, access, &recording->states.latest);
    bool on_stack = is_on_stack(address);
    if (on_stack && !(access->flags & ACCESS_IMPLIED) &&
        access->flags & (ACCESS_READ | ACCESS_WRITE))
        check_stack_access(recorder, instruction, access, address);
    if (access->flags & ACCESS_WRITE) {
        history_write(&recording->history, address, access->size, recorder_stamp(recorder));
        if (on_stack)
            *written_bits(recorder, address) |= written_mask(address, access->size);
    }
}

static void note_taken_address(struct recorder *recorder, const struct map_instruction *instruction,
                               const word_t *general)
{
    word_t address = instruction->target < GENERAL_REGISTERS
                         ? general[instruction->target]
                         : recorder->recording.states.latest.general[REG_SP];
    struct call *call = recorder->top->call;
    if (is_on_stack(address) && address < call->cfa)
        call->taken |= address_bit(call, address);
}

static SELDOM void record_rare_effects(struct recorder *recorder,
                                       const struct map_instruction *instruction,
                                       const word_t *general)
{
    if (instruction->flags & INSTRUCTION_OPAQUE)
        recorder->machine->report_dirty_pages();
    if (instruction->flags & INSTRUCTION_FLOATING)
        record_floats(recorder);
    if (instruction->flags & INSTRUCTION_TAKES_ADDRESS)
        note_taken_address(recorder, instruction, general);
}

static void record_stack_move(struct recorder *recorder, const struct map_instruction *instruction,
                              word_t before, word_t after)
{
    unsigned operation = instruction->operation;
    if (after > before) {
        if (after > recorder->top->lowest_save && operation != OPERATION_RETURN)
            calls_release_saves(recorder, after);
        return;
    }
    /* A push writes all that it reserves, unless it is only there to make room. A CALL hands the
     * red zone to a new function. */
    bool is_written = operation == OPERATION_PUSH
                          ? !(instruction->flags & INSTRUCTION_ENDS_PROLOGUE)
                          : operation == OPERATION_CALL && RED_ZONE == 0;
    if (!is_written)
        forget_written(recorder, after - RED_ZONE, before);
    unsigned pushed = operation == OPERATION_PUSH    ? instruction->source
                      : operation == OPERATION_ENTER ? REG_BP
                                                     : REG_NONE;
    if (pushed < GENERAL_REGISTERS)
        calls_note_store(recorder, pushed, before - WORD, true);
}

void record_effects(struct recorder *recorder, const struct map_instruction *instruction,
                    const word_t *general)
{
    const struct state *before = &recorder->recording.states.latest;
    if (instruction->access_count &&
        !(instruction->flags & INSTRUCTION_REPEATS && before->general[REG_CX] == 0))
        for (unsigned i = 0; i < instruction->access_count; i++)
            record_access(recorder, instruction, &instruction->accesses[i]);
    if (instruction->flags &
        (INSTRUCTION_OPAQUE | INSTRUCTION_FLOATING | INSTRUCTION_TAKES_ADDRESS))
        record_rare_effects(recorder, instruction, general);
    if (instruction->flags & INSTRUCTION_ENDS_PROLOGUE && recorder->top->call->body == NO_STEP)
        recorder->top->call->body = recorder_stamp(recorder);
    if (general[REG_SP] != before->general[REG_SP])
        record_stack_move(recorder, instruction, before->general[REG_SP], general[REG_SP]);
}

enum {
    OPCODE_RETURN_AND_POP = 0xc2,
    OPCODE_RETURN = 0xc3,
    OPCODE_CALL = 0xe8,
    OPCODE_GROUP_5 = 0xff, /* an indirect call when the next byte's middle field is 2 */
};

/* Only CALL and RET need telling from the rest, to keep the call stack right. */
SELDOM const struct map_instruction *describe_unknown(struct recorder *recorder, word_t pc)
{
    uint8_t code[3] = {0};
    for (unsigned i = 0; i < sizeof code; i++)
        if (history_find(&recorder->recording.history, pc + i))
            code[i] = *(const uint8_t *)(pc + i);
    const uint8_t *opcode = code + (WORD == 8 && (code[0] & 0xf0) == 0x40); /* a REX prefix */

    uint8_t operation = OPERATION_OTHER;
    if (opcode[0] == OPCODE_RETURN || opcode[0] == OPCODE_RETURN_AND_POP)
        operation = OPERATION_RETURN;
    else if (opcode[0] == OPCODE_CALL || (opcode[0] == OPCODE_GROUP_5 && (opcode[1] >> 3 & 7) == 2))
        operation = OPERATION_CALL;
    recorder->unknown = (struct map_instruction){
        .operation = operation,
        .flags = INSTRUCTION_OPAQUE | INSTRUCTION_FLOATING,
        .source = REG_NONE,
        .target = REG_NONE,
        .function = MAP_NONE,
    };
    return &recorder->unknown;
}
