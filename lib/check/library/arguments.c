#include "lib/check/library/arguments.h"

#include "lib/format/trap.h"
#include "lib/record/variables.h"

#define FLOAT_REGISTERS 8u
#define SSE_SIZE        16u
#define FOLLOWED_DEPTH  2u          /* pointers that an unknown function is taken to follow */
#define FOLLOWED_BYTES  512u        /* of each object on the way */
#define UNKNOWN_REACH   (64u << 10) /* behind a pointer of unknown origin */

static const uint8_t order[] = {REG_DI, REG_SI, REG_DX, REG_CX, REG_R8, REG_R9};

/* On i386 a va_list points to the next argument. On x86-64 it points to a struct: how many bytes
 * of the saved general registers are used up, the same for the SSE registers behind those, the next
 * argument on the stack, and the saved registers. */
struct arguments arguments_in_list(const struct arguments *call, word_t list)
{
    struct arguments rest = {call->pass, .list = list, .has_returned = call->has_returned,
                             .target = call->target};
    struct {
        uint32_t general, floating;
        word_t stack, saved;
    } fields;
    if (WORD == 8 && history_read(&call->pass->recording->history, call->pass->step.number, list,
                                  &fields, sizeof fields)) {
        rest.registers = fields.general / WORD;
        rest.floats = (fields.floating - sizeof order * WORD) / SSE_SIZE;
        rest.list = fields.stack;
        rest.saved = fields.saved;
    }
    return rest;
}

struct argument next_argument(struct arguments *arguments, unsigned size, bool is_float)
{
    struct pass *pass = arguments->pass;
    const struct step *step = &pass->step;
    struct argument argument = {.reg = REG_NONE};
    word_t saved_at = 0;
    arguments->count++;
    if (WORD == 8 && !is_float && arguments->registers < sizeof order) {
        saved_at = arguments->registers * WORD;
        argument.reg = order[arguments->registers++] % GENERAL_REGISTERS;
        argument.word = step->left->general[argument.reg];
    } else if (WORD == 8 && is_float && size <= WORD && arguments->floats < FLOAT_REGISTERS) {
        saved_at = sizeof order * WORD + arguments->floats * SSE_SIZE;
        argument.reg = REG_XMM0 + arguments->floats++;
    }
    if (argument.reg == REG_NONE) {
        word_t first = arguments->list ? arguments->list : step->left->general[REG_SP] + WORD;
        argument.slot = align_up(first + align_up(arguments->offset, WORD),
                                 WORD == 8 && size > WORD ? SSE_SIZE : 1);
        arguments->offset = argument.slot + size - first;
    } else if (arguments->saved) {
        argument.slot = arguments->saved + saved_at;
    } else {
        argument.value = pass->registers[argument.reg];
    }
    if (argument.slot) {
        argument.word = history_word(&pass->recording->history, step->number, argument.slot);
        shadow_load(&pass->memory, argument.slot, WORD, &argument.value);
        argument.value.loaded =
            history_stamp(&pass->recording->history, step->number, argument.slot, WORD);
    }
    argument.value.anchor = argument.word;
    return argument;
}

struct argument take_argument(struct arguments *arguments, unsigned size)
{
    struct pass *pass = arguments->pass;
    struct argument argument = next_argument(arguments, size, false);
    if (argument.value.unset & 1 && !argument.value.made && argument.slot)
        report_unset_memory(pass, &argument.value,
                            (struct reach){argument.slot, WORD, false, FOUND_PLAINLY});
    else
        check_set(pass, &argument.value, size);
    return argument;
}

/* Unoptimised code sets each argument just before the call, and never passes a variable's own
 * bytes. Any compiler says in al how many SSE registers it passes. */
bool could_be_argument(const struct pass *pass, const struct argument *argument)
{
    const struct call *call = pass->top->call;
    const word_t *general = pass->step.before.general;
    if (argument->reg != REG_NONE && argument->reg >= REG_XMM0)
        return !(pass->top->flags & FUNCTION_HAS_DEBUG_INFO) ||
               argument->reg - REG_XMM0 < (uint8_t)general[REG_AX];
    if (argument->reg != REG_NONE)
        return !is_plain(pass->top) || pass->written_registers >> argument->reg & 1;
    if (argument->value.unset & 1 && !argument->value.made)
        return !is_plain(pass->top) && !is_handwritten(pass->top);
    if (!is_plain(pass->top))
        return true;
    struct activation activation;
    struct extent extent;
    activation_at(&activation, pass->recording, call, pass->step.number);
    return argument->slot < MIN(call->cfa, pass->top->lowest_save) &&
           !variable_at(&activation, argument->slot, &extent);
}

word_t string_size(const struct pass *pass, uint32_t state, word_t address, word_t limit)
{
    char bytes[LINE_SIZE];
    for (word_t size = 0, count; size < limit; size += count) {
        count = MIN(limit - size, LINE_SIZE - (address + size) % LINE_SIZE);
        history_read(&pass->recording->history, state, address + size, bytes, count);
        for (word_t i = 0; i < count; i++)
            if (!bytes[i])
                return size + i + 1;
    }
    return limit;
}

void library_reaches(struct pass *pass, const struct argument *pointer, struct reach reach)
{
    reach.address = pointer->word;
    const struct object *object = object_of(pass, &pointer->value);
    suspect_pointer(pass, &pointer->value, reach.address, reach.size);
    if (object && reach.size)
        check_reach(pass, &pointer->value, object, reach);
}

static void follow_write(struct pass *pass, const struct argument *pointer, word_t size,
                         enum finding_detail detail)
{
    library_reaches(pass, pointer, (struct reach){.size = size, .is_write = true, detail});
    if (pass->step.passage.is_unfinished)
        return;
    count_as_written(pass, pointer->word, size, WRITTEN_YES);
    shadow_fill(&pass->memory, pointer->word, size, BYTE_SET, pass_stamp(pass));
}

void library_writes(struct pass *pass, const struct argument *pointer, word_t size)
{
    follow_write(pass, pointer, size, FOUND_PLAINLY);
}

/* How far the step has changed the stack from `start` on; 0 if stdio has its own buffer there. */
static word_t changed_size(const struct pass *pass, word_t start, word_t limit)
{
    word_t size = 0;
    FOR_EACH_EVENT (event, &pass->step) {
        if (*event == TAG_INPUT && is_on_stack(event_word(event)))
            return 0;
        if (*event != TAG_CHANGES || !is_on_stack(event_word(event)))
            continue;
        FOR_EACH_RUN (run, event) {
            word_t end = event_word(event) + run->offset + run->size;
            size = end > start ? MAX(size, MIN(end - start, limit)) : size;
        }
    }
    while (size && history_stamp(&pass->recording->history, pass_stamp(pass), start + size - 1,
                                 1) != pass_stamp(pass))
        size--;
    return size;
}

/* Input may have NULs in it. On the stack, all that has changed above the pointer is input too. A
 * zero behind the last of that may be a NUL that was stored over one. */
word_t library_writes_input(struct pass *pass, const struct argument *pointer, word_t limit,
                            bool is_alone)
{
    word_t start = pointer->word, size = string_size(pass, pass_stamp(pass), start, limit);
    bool is_seen = is_alone && is_on_stack(start) && start >= pass->step.left->general[REG_SP] &&
                   !pass->step.passage.diversions;
    word_t changed = is_seen ? changed_size(pass, start, limit) : 0;
    bool is_exact = size == limit || (is_seen && changed <= size &&
                                      string_size(pass, pass_stamp(pass), start + size, 2) == 2);
    if (changed > size)
        size = changed - 1 +
               string_size(pass, pass_stamp(pass), start + changed - 1, limit - changed + 1);
    follow_write(pass, pointer, size, is_exact ? FOUND_PLAINLY : FOUND_AT_LEAST);
    return size;
}

void library_writes_some(struct pass *pass, const struct argument *pointer, word_t size,
                         word_t limit)
{
    const struct history *history = &pass->recording->history;
    const struct object *object = object_of(pass, &pointer->value);
    uint32_t stamp = pass_stamp(pass);
    while (size < limit && history_stamp(history, stamp, pointer->word + size, 1) == stamp)
        size++;
    library_writes(pass, pointer, size);
    if (size < limit && !pass->step.passage.is_unfinished)
        count_as_written(pass, pointer->word + size,
                         MIN(limit - size, object ? object->size : UNKNOWN_REACH), WRITTEN_MAYBE);
}

/* A string that runs into unset bytes has lost its NUL there, wherever the garbage has one. */
word_t library_reads_string(struct pass *pass, struct argument *pointer, word_t limit)
{
    const struct object *object = object_of(pass, &pointer->value);
    word_t size = string_size(pass, pass->step.number, pointer->word, limit);
    word_t set = object && object->kind == OBJECT_ELEMENTS
                     ? size
                     : shadow_span(&pass->memory, pointer->word, size, true);
    if (set == size || (object && (object_has_ended(pass, object) ||
                                   !object_holds(object, pointer->word + set, 1)))) {
        library_reaches(pass, pointer, (struct reach){.size = size, .detail = FOUND_IN_STRING});
    } else if (object || is_handwritten(pass->top)) {
        report_unset_memory(pass, &pointer->value,
                            (struct reach){pointer->word + set, 1, false, FOUND_IN_STRING});
        shadow_fill(&pass->memory, pointer->word + set, 1, BYTE_SET, 0);
    }
    return size;
}

/* A temporary of unoptimised code ends at the next variable, at the latest. */
static word_t end_in_frame(const struct pass *pass, const struct live_frame *owner, word_t address)
{
    struct activation activation;
    activation_at(&activation, pass->recording, owner->call, owner->step);
    uint32_t count;
    const struct map_variable *variables = activation_variables(&activation, &count);
    word_t end = owner->call->cfa;
    for (uint32_t i = 0; i < count && is_plain(owner); i++) {
        const struct map_location *rows = pass->recording->map.locations;
        struct extent extent;
        if (variables[i].locations.count != 1 ||
            !location_extent(&activation, &variables[i], &rows[variables[i].locations.first],
                             &extent))
            continue;
        if (address - extent.address < extent.size)
            return owner->call->cfa; /* it is no temporary */
        if (extent.address > address)
            end = MIN(end, extent.address);
    }
    return end;
}

/* A pointer of unknown origin may lead to the rest of its frame, section or block. */
static word_t unknown_reach(const struct pass *pass, word_t address)
{
    const struct map *map = &pass->recording->map;
    const struct map_section *section = map_section_at(map, address);
    const struct live_frame *owner = live_frame_at(pass, pass->stack, address);
    if (owner && is_among_frames(pass, address, 1))
        return address + RED_ZONE >= pass->step.left->general[REG_SP]
                   ? end_in_frame(pass, owner, address) - address
                   : 0;
    if (is_kernel(pass->recording))
        return 0; /* only its frames have unset bytes */
    if (section)
        return map->base + section->place + section->size - address;
    return address > map->base && (pass->stack || !is_on_stack(address)) ? UNKNOWN_REACH : 0;
}

static bool has_ended(const struct pass *pass, const struct value *pointer)
{
    return object_of(pass, pointer) && object_has_ended(pass, object_of(pass, pointer));
}

/* A pointer may be written and still look the same: its block was resized in place, or a new
 * object lies where its old one did. So the one that is pointed to loses its object, and so does
 * any beside it whose object has ended. */
static void may_write(struct pass *pass, const struct value *pointer, word_t address,
                      unsigned depth)
{
    if (has_ended(pass, pointer))
        return;
    const struct object *object = object_of(pass, pointer);
    word_t size = object ? object->size : unknown_reach(pass, address);
    word_t start = object ? object->address : address;
    word_t skipped = size > FOLLOWED_BYTES && address - start < size ? address - start : 0;
    for (word_t at = start + skipped;
         depth && at - start + WORD <= MIN(size, skipped + FOLLOWED_BYTES); at += WORD) {
        struct value inner;
        shadow_load(&pass->memory, at, WORD, &inner);
        word_t word = history_word(&pass->recording->history, pass->step.number, at);
        if (inner.object || (!inner.unset && is_among_frames(pass, word, 1)))
            may_write(pass, &inner, word, depth - 1);
        if ((object && has_ended(pass, &inner)) ||
            (inner.object && at == address && depth == FOLLOWED_DEPTH))
            shadow_fill(&pass->memory, at, WORD, BYTE_SET, inner.made);
    }
    count_as_written(pass, start, size, WRITTEN_MAYBE);
}

void library_may_write(struct pass *pass, const struct value *pointer, word_t address)
{
    may_write(pass, pointer, address, FOLLOWED_DEPTH);
}

/* Where a handler or another thread has had a part in the step, it is not known who made them. */
void follow_changes(struct pass *pass)
{
    uint32_t made = pass->step.passage.diversions ? 0 : pass_stamp(pass);
    FOR_EACH_EVENT (event, &pass->step) {
        if (*event != TAG_CHANGES || event_word(event) >= TRAP_ADDRESS)
            continue;
        FOR_EACH_RUN (run, event) {
            word_t address = event_word(event) + run->offset;
            uint32_t stamps[WORD];
            if (run->size == PAGE_SIZE) { /* which then needs no shadow of its own */
                shadow_fill(&pass->memory, address, PAGE_SIZE, BYTE_SET, made);
                continue;
            }
            for (word_t at = address; at < address + run->size; at += WORD) {
                /* The bytes beside a changed one may belong to something else, and stay unset. */
                bool is_set =
                    at < pass->step.left->general[REG_SP] && is_on_given_stack(pass->recording, at);
                if (is_set || shadow_span(&pass->memory, at, WORD, true) == WORD) {
                    shadow_fill(&pass->memory, at, WORD, BYTE_SET, made);
                    continue;
                }
                history_stamps(&pass->recording->history, pass_stamp(pass), at, WORD, stamps);
                for (unsigned i = 0; i < WORD; i++)
                    if (stamps[i] == pass_stamp(pass))
                        shadow_fill(&pass->memory, at + i, 1, BYTE_SET, made);
            }
        }
    }
}
