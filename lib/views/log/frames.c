#include "lib/views/log/frames.h"

#include "lib/explain/chain.h"
#include "lib/explain/held.h"
#include "lib/explain/names.h"
#include "lib/explain/slot.h"
#include "lib/explain/trampoline.h"
#include "lib/explain/value.h"
#include "lib/views/log/lines.h"

#define SPELLED_WORDS  8u  /* a slot of up to this many words gets a row for each */
#define STACK_FRAMES   24u /* drawn of one stack */
#define CHAIN_LINKS    12u
#define CALL_NAMES     8u
#define MEANING_COLUMN (2 + ADDRESS_DIGITS + 6 + 2 + WORD_DIGITS + 2)

static struct slots slots;

void print_frame_title(const struct frame *frame)
{
    TEXT(title, 600);
    frame_title(title, frame);
    uint32_t names[8];
    unsigned count = inlined_calls(&frame->activation, names, COUNT_OF(names));
    for (unsigned i = 0; i < count; i++) {
        text_add(title, i ? " in " : ", now in the inlined ");
        add_map_string(title, &frame->moment->recording->map, names[i]);
    }
    print_marked("", title->string, 2, "");
}

static void print_held(const struct frame *frame)
{
    static struct held list[HELD_LIMIT];
    unsigned count = frame_held(frame, list);
    for (const struct held *held = list; held < list + count; held++) {
        TEXT(place, 32);
        TEXT(head, 48);
        TEXT(meaning, 800);
        text_add(place, held->kind != HELD_VARIABLE      ? "came in "
                        : held->registers[0] == REG_NONE ? "now a "
                                                         : "now in ");
        held_place(place, held);
        text_printf(head, "  %-*s", MEANING_COLUMN - 2, place->string);
        held_meaning(meaning, frame, held);
        print_wrapped(head->string, meaning->string);
    }
}

/* Which of the stack pointer and the frame pointer point into [address, address + size). */
static void add_mark(struct text *mark, const struct frame *frame, word_t address, size_t size)
{
    const word_t *general = frame->moment->state.general;
    if (general[REG_BP] - address < size)
        text_printf(mark, "<- %s", register_name(REG_BP));
    if (general[REG_SP] - address < size)
        text_printf(mark, "%s%s", mark->length ? "," : "<- ", register_name(REG_SP));
}

/* One row: `size` bytes, shown as one little-endian number if they fit a word. */
static void print_row(const struct frame *frame, word_t address, size_t size, bool has_contents,
                      const char *meaning)
{
    word_t base = frame_base(frame), value = 0;
    TEXT(contents, 20);
    TEXT(head, 64);
    TEXT(mark, 16);
    if (has_contents && size <= WORD) {
        history_read(&frame->moment->recording->history, frame->moment->step, address, &value,
                     size);
        text_printf(contents, "%0*" PRIxWORD, 2 * (int)size, value);
    }
    text_printf(head, "  %0*" PRIxWORD " %+5" PRIdWORD "  %*s  ", ADDRESS_DIGITS, address,
                (signed_word_t)(address - (base ? base : frame->activation.call->cfa)), WORD_DIGITS,
                contents->string);
    add_mark(mark, frame, address, size);
    print_marked(head->string, meaning, MEANING_COLUMN + 2, mark->string);
}

static void print_trampoline_code(const struct frame *frame, const struct slot *slot, bool intel)
{
    struct trampoline trampoline;
    enum trampoline_role role;
    trampoline_at(&trampoline, frame->moment, slot->address);
    for (unsigned offset = 0, length = 1; offset < trampoline.size && length; offset += length) {
        TEXT(line, 200);
        TEXT(code, 64);
        length = trampoline_instruction(code, &trampoline, offset, intel, &role);
        text_printf(line, "    +%-2u ", offset);
        text_add_hex(line, trampoline.bytes + offset, length);
        text_printf(line, "%*s%-*s  ", 2 * ((int)WORD + 3 - (int)length), "", ADDRESS_DIGITS + 15,
                    code->string);
        TEXT(name, 200);
        if (role == TRAMPOLINE_LOADS_CHAIN)
            text_add(name, "the static chain");
        else if (role != TRAMPOLINE_NOTHING)
            add_code_name(name, frame->moment->recording, trampoline.code, false);
        print_wrapped(line->string, name->string);
    }
}

/* The higher words of a slot, each under the name of the part that starts there. */
static void print_upper_words(const struct frame *frame, const struct slot *slot)
{
    for (uint32_t offset = (slot->size - 1) / WORD * WORD; offset; offset -= WORD) {
        TEXT(part, 300);
        text_add(part, "  ");
        slot_label(part, frame, slot);
        bool is_typed = slot->variable && slot->detail == DETAIL_NONE;
        if (is_typed)
            add_member_path(part, &frame->moment->recording->map, slot->variable->type,
                            slot->offset + offset);
        else if (slot->size == 2 * WORD && (slot->float_size || slot->detail == DETAIL_VARIADIC))
            text_add(part, ", upper half");
        else
            text_printf(part, "+%u", offset);
        print_row(frame, slot->address + offset, MIN(WORD, slot->size - offset), true,
                  part->string);
    }
}

static void print_slot(const struct frame *frame, const struct slot *slot)
{
    bool is_spelled = slot->kind != SLOT_PADDING && slot->kind != SLOT_TRAMPOLINE &&
                      slot->size <= SPELLED_WORDS * WORD;
    TEXT(meaning, 1200);
    slot_meaning(meaning, frame, slot);
    if (is_spelled)
        print_upper_words(frame, slot);
    else if (slot->kind != SLOT_PADDING && slot->kind != SLOT_TRAMPOLINE)
        text_printf(meaning, " (%u bytes)", slot->size);
    print_row(frame, slot->address, is_spelled ? MIN(slot->size, WORD) : slot->size, is_spelled,
              meaning->string);
}

static void print_heading(const struct frame *frame)
{
    print("  %-*s %5s  %-*s  meaning\n", ADDRESS_DIGITS, "address",
          frame_base(frame) ? register_name(REG_BP) : "cfa", WORD_DIGITS, "contents");
}

static void print_slots(const struct frame *frame, bool intel)
{
    word_t sp = frame->activation.state.general[REG_SP];
    bool in_red_zone = false;
    frame_slots(frame, &slots);
    for (const struct slot *slot = slots.list; slot < slots.list + slots.count; slot++) {
        if (!in_red_zone && slot->address < sp && sp - slot->address <= RED_ZONE) {
            print("  -- the red zone: below rsp, but the function's own --\n");
            in_red_zone = true;
        }
        print_slot(frame, slot);
        if (slot->kind == SLOT_TRAMPOLINE)
            print_trampoline_code(frame, slot, intel);
    }
}

void print_frame(const struct frame *frame, bool intel)
{
    print_heading(frame);
    print_slots(frame, intel);
    print_held(frame);
}

static void print_fold(const struct moment *moment, uint32_t outer_depth, uint32_t inner_depth)
{
    struct frame frame;
    TEXT(line, 400);
    frame_at_depth(&frame, moment, inner_depth - 1);
    text_printf(line, "%u more frames, folded; the innermost is ", inner_depth - outer_depth - 1);
    add_call_name(line, moment->recording, frame.activation.call);
    text_add(line, "'s ...");
    print_wrapped("... ", line->string);
}

void print_stack(const struct moment *moment, bool intel)
{
    /* Innermost first; the outermost frame always gets a place. */
    uint32_t depths[STACK_FRAMES];
    unsigned count = 0;
    struct frame frame;
    for (bool more = frame_innermost(&frame, moment); more; more = frame_outer(&frame)) {
        uint32_t depth = count + 1 < STACK_FRAMES ? frame_skip_repeats(&frame) : 1;
        frame_at_depth(&frame, moment, depth);
        depths[count++] = depth;
    }
    bool has_base = false;
    for (uint32_t above = 0; count--; above = depths[count]) {
        if (depths[count] > above + 1)
            print_fold(moment, above, depths[count]);
        frame_at_depth(&frame, moment, depths[count]);
        if (frame.library_above)
            print("... %" PRIuWORD " bytes of the library's frames ...\n", frame.library_above);
        print_frame_title(&frame);
        if (!above || has_base != (frame_base(&frame) != 0))
            print_heading(&frame);
        has_base = frame_base(&frame) != 0;
        print_slots(&frame, intel);
        print_held(&frame);
    }
}

void print_calls(const struct moment *moment)
{
    const struct recording *recording = moment->recording;
    TEXT(line, 1200);
    uint32_t index = (uint32_t)moment->state.call;
    for (unsigned count = 0; index != NO_CALL; count++) {
        const struct call *call = recording_call(recording, index);
        text_add(line, count ? " <- " : "");
        if (count == CALL_NAMES && call->depth > 2) {
            text_printf(line, "(%u more) <- ", call->depth - 1);
            call = recording_call(recording, call_ancestor(recording, index, 1));
        }
        add_call_name(line, recording, call);
        index = call->parent;
    }
    if (line->length)
        print_wrapped("Observed calls: ", line->string);
}

void print_chain(const struct moment *moment)
{
    struct chain chain;
    print("%s chain\n", WORD == 4 ? "EBP" : "RBP");
    for (chain_start(&chain, moment); chain_next(&chain);) {
        if (chain.number >= CHAIN_LINKS)
            continue;
        TEXT(head, 48);
        TEXT(name, 400);
        text_printf(head, "  #%-2u %s %0*" PRIxWORD "  ", chain.number, register_name(REG_BP),
                    ADDRESS_DIGITS, chain.frame_pointer);
        chain_link_name(name, &chain);
        print_wrapped(head->string, name->string);
    }
    if (chain.number >= CHAIN_LINKS)
        print("  ... and %u more links\n", chain.number + 1 - CHAIN_LINKS);
    TEXT(sentence, 600);
    chain_ending(sentence, &chain);
    print_wrapped("  ", sentence->string);
    text_truncate(sentence, 0);
    if (chain_difference(sentence, moment))
        print_marked("  It differs from the observed calls: ", sentence->string, 2, "");
}
