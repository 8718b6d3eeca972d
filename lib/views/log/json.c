/* The log as JSON Lines. Each function for a field adds `,"name":value`, so an object begins with a
 * field of its own. */
#include "lib/explain/finding.h"
#include "lib/explain/frame.h"
#include "lib/explain/held.h"
#include "lib/explain/names.h"
#include "lib/explain/objects.h"
#include "lib/explain/sentence.h"
#include "lib/explain/slot.h"
#include "lib/explain/system_call.h"
#include "lib/explain/timeline.h"
#include "lib/explain/value.h"
#include "lib/scene/heap.h"
#include "lib/views/log/parts.h"

#define JSON_FORMAT 1
#define FRAME_LIMIT 64u /* in one `stack` record */
#define BYTES_LIMIT 256u
#define CALLS_LIMIT 64u

static const struct recording *recording;
static bool intel;

static void add_string(const char *value)
{
    text_add_json(log_out, value, strlen(value));
}

/* NULL gives null. */
static void json_string(const char *name, const char *value)
{
    print(",\"%s\":", name);
    if (value)
        add_string(value);
    else
        print("null");
}

static void json_address(const char *name, word_t value)
{
    print(",\"%s\":\"0x%" PRIxWORD "\"", name, value);
}

/* `line` and `file`; null where the instruction, which may be NULL, has none. */
static void json_position(const struct map *map, const struct map_instruction *instruction)
{
    if (!instruction || !instruction->line || instruction->file == MAP_NONE) {
        print(",\"line\":null,\"file\":null");
        return;
    }
    print(",\"line\":%u", instruction->line);
    json_string("file", map_string(map, map->files[instruction->file].name));
}

static void add_slot(const struct frame *frame, const struct slot *slot)
{
    static const char *const written[] = {
        [WRITTEN_NO] = "false", [WRITTEN_YES] = "true", [WRITTEN_MAYBE] = "null"};
    uint8_t bytes[BYTES_LIMIT];
    size_t count = MIN(slot->size, sizeof bytes);
    history_read(&recording->history, frame->moment->step, slot->address, bytes, count);
    print("{\"address\":\"0x%" PRIxWORD
          "\",\"size\":%u,\"kind\":\"%s\",\"written\":%s,\"bytes\":\"",
          slot->address, slot->size, slot_kind_name(slot->kind), written[slot->written]);
    text_add_hex(log_out, bytes, count);
    print("\"");
    if (slot_name(frame, slot))
        json_string("name", slot_name(frame, slot));
    if (slot->folded)
        print(",\"folded\":%u", slot->folded);
    TEXT(value, 800);
    if (slot->detail == DETAIL_FIRST_STACK) {
        slot_label(value, frame, slot);
        json_string("name", value->string);
        text_truncate(value, 0);
    }
    if (slot->written != WRITTEN_NO && !slot_absence(slot))
        slot_value(value, frame, slot);
    if (value->length)
        json_string("value", value->string);
    if (slot->stamp)
        print(",\"writer\":%u", slot->stamp - 1);
    print("}");
}

static void add_held(const struct frame *frame, const struct held *held)
{
    static const char *const kinds[] = {[HELD_ARGUMENT] = "argument",
                                        [HELD_VARIABLE] = "variable",
                                        [HELD_STATIC_CHAIN] = "static-chain"};
    TEXT(text, 800);
    print("{\"kind\":\"%s\"", kinds[held->kind]);
    if (held->variable)
        json_string("name", map_string(&recording->map, held->variable->name));
    held_place(text, held);
    json_string("in", text->string);
    text_truncate(text, 0);
    held_value(text, frame, held);
    json_string("value", text->string);
    print("}");
}

static void json_slots(const char *name, const struct frame *frame)
{
    static struct slots slots;
    print(",\"%s\":[", name);
    frame_slots(frame, &slots);
    for (uint32_t i = 0; i < slots.count; i++) {
        text_add(log_out, i ? "," : "");
        add_slot(frame, &slots.list[i]);
    }
    print("]");
}

/* `cfa`, `slots`, `held` and `inlined`. */
static void json_frame(const struct frame *frame)
{
    static struct held held[HELD_LIMIT];
    json_address("cfa", frame->activation.call->cfa);
    json_slots("slots", frame);
    print(",\"held\":[");
    for (unsigned i = 0, count = frame_held(frame, held); i < count; i++) {
        text_add(log_out, i ? "," : "");
        add_held(frame, &held[i]);
    }
    print("],\"inlined\":[");
    uint32_t names[CALLS_LIMIT];
    for (unsigned i = 0, count = inlined_calls(&frame->activation, names, CALLS_LIMIT); i < count;
         i++) {
        text_add(log_out, i ? "," : "");
        add_string(map_string(&recording->map, names[i]));
    }
    print("]");
}

/* `calls` and `depth`, from the innermost call, which may be NO_CALL. */
static void json_calls(uint32_t index)
{
    print(",\"depth\":%u,\"calls\":[", full_depth(recording, index));
    for (unsigned i = 0; index != NO_CALL && i < CALLS_LIMIT; i++) {
        const struct call *call = recording_call(recording, index);
        text_add(log_out, i ? "," : "");
        add_string(call_name(recording, call));
        index = call_outer(recording, call);
    }
    print("]");
}

static void begin_record(const char *type)
{
    print("{\"type\":\"%s\"", type);
}

static void end_record(void)
{
    print("}\n");
}

static void add_registers(const struct state *state)
{
    print(",\"regs\":{\"%s\":\"0x%" PRIxWORD "\"", WORD == 4 ? "eip" : "rip", state->pc);
    for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
        json_address(register_name(reg), state->general[reg]);
    json_address("eflags", state->flags);
    print("}");
}

static void on_step(const struct moment *moment)
{
    const struct map *map = &recording->map;
    struct frame frame;
    frame_innermost(&frame, moment);
    const struct call *call = frame.activation.call;
    word_t start = call->function == MAP_NONE ? states_get(&recording->states, call->first).pc
                                              : map->base + map->functions[call->function].place;
    TEXT(text, 2000);
    begin_record("step");
    print(",\"n\":%u", moment->step);
    json_address("pc", moment->state.pc);
    json_string("function", call_name(recording, call));
    print(",\"offset\":%" PRIdWORD, (signed_word_t)(moment->state.pc - start));
    json_position(map, moment->instruction);
    add_instruction_text(text, moment, moment->state.pc, intel);
    json_string("text", text->string);
    add_registers(&moment->state);
    print(",\"stack\":%u", call->stack);
    json_calls(frame.index);
    json_frame(&frame);
    text_truncate(text, 0);
    step_sentence(text, moment, TENSE_PAST);
    json_string("sentence", text->string);
    end_record();
}

/* `stack`, its calls, and `frames` from `frame` outward. That is NULL where no call is live. */
static void json_stack(struct frame *frame, unsigned limit)
{
    print("\"stack\":%u", frame ? frame->activation.call->stack : 0);
    json_calls(frame ? frame->index : NO_CALL);
    print(",\"frames\":[");
    for (unsigned i = 0; frame && i < limit && (i == 0 || frame_outer(frame)); i++) {
        print("%s{\"depth\":%u", i ? "," : "", full_depth(recording, frame->index));
        json_string("function", call_name(recording, frame->activation.call));
        json_position(&recording->map,
                      map_instruction_at(&recording->map, frame->activation.state.pc));
        json_frame(frame);
        print("}");
    }
    print("]");
}

/* The stack that runs, and `waiting` with the others. */
static void add_frames(const struct moment *moment, unsigned limit)
{
    struct frame frame;
    print(",");
    json_stack(frame_innermost(&frame, moment) ? &frame : NULL, limit);
    if (frame_first(&frame, moment))
        json_slots("first_stack", &frame);
    print(",\"waiting\":[");
    for (uint32_t stack = 0, count = 0; stack < recording->stacks.count; stack++) {
        if (!frame_on_stack(&frame, moment, stack) || frame_is_running(&frame))
            continue;
        text_add(log_out, count++ ? ",{" : "{");
        json_stack(&frame, limit);
        print("}");
    }
    print("]");
}

static void add_block(const struct moment *moment, const struct heap_node *node)
{
    const struct object *block = &node->block->object;
    bool is_freed = block_is_freed(node->block, moment->step);
    TEXT(text, 800);
    print("{\"number\":%u", node->block->number);
    json_address("address", block->address);
    print(",\"size\":%" PRIuWORD ",\"freed\":%s", block->size, is_freed ? "true" : "false");
    if (!is_freed)
        block_value(text, moment, node);
    json_string("value", is_freed ? "freed" : text->string);
    text_truncate(text, 0);
    if (block_type(text, &recording->map, node))
        json_string("type", text->string);
    json_position(&recording->map, step_instruction(recording, block->born));
    print("}");
}

/* See heap_scene_build for `only`. */
static void json_heap(const struct moment *moment, const struct frame *only)
{
    static struct heap_scene scene;
    heap_scene_build(&scene, moment, only, HEAP_BLOCKS);
    print(",\"heap\":[");
    for (int i = 0, count = 0; i < scene.box_count; i++) {
        if (!scene.boxes[i].node)
            continue;
        text_add(log_out, count++ ? "," : "");
        add_block(moment, scene.boxes[i].node);
    }
    print("],\"heap_folded\":%u", scene.folded);
}

static void on_picture(const struct moment *moment, unsigned reasons)
{
    static const char *const names[] = {"first-call", "deepest", "chosen", "end"};
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        if (!(reasons >> i & 1))
            continue;
        begin_record("stack");
        print(",\"reason\":\"%s\",\"n\":%u", names[i], moment->step);
        add_frames(moment, 1u << i == PICTURE_FIRST_CALL ? 1 : FRAME_LIMIT);
        struct frame frame;
        json_heap(moment,
                  reasons == PICTURE_FIRST_CALL && frame_innermost(&frame, moment) ? &frame : NULL);
        end_record();
    }
}

static bool is_utf8(const char *bytes, size_t size)
{
    uint32_t character;
    for (size_t at = 0, length; at < size; at += length)
        if (!(length = utf8_decode(bytes + at, size - at, &character)))
            return false;
    return true;
}

static void on_output(const struct output_piece *piece)
{
    const char *bytes = recording->output.bytes + piece->start;
    size_t size = piece->end - piece->start;
    begin_record("output");
    print(",\"fd\":%d,\"text\":", piece->descriptor);
    text_add_json(log_out, bytes, size);
    if (!is_utf8(bytes, size)) {
        print(",\"bytes\":\"");
        text_add_hex(log_out, (const uint8_t *)bytes, size);
        print("\"");
    }
    end_record();
}

static void add_note(const struct text *message)
{
    begin_record("note");
    json_string("message", message->string);
    end_record();
}

static void on_refusal(const struct refusal *refusal)
{
    TEXT(message, 1400);
    refusal_message(message, refusal);
    add_note(message);
}

static void on_finding(const struct finding *finding)
{
    TEXT(message, 2000);
    finding_message(message, recording, finding, intel);
    begin_record("finding");
    json_string("kind", finding_kind_name(finding->kind));
    json_string("function", finding_function(recording, finding));
    json_position(&recording->map, finding_instruction(recording, finding));
    json_string("message", message->string);
    json_address("pc", finding->pc);
    print(",\"count\":%u", finding->count);
    if (finding->reg != REG_NONE)
        json_string("register", register_name(finding->reg));
    text_truncate(message, 0);
    if (add_finding_variable(message, recording, finding))
        json_string("variable", message->string);
    if (finding->step != NO_STEP) {
        struct moment moment;
        moment_at(&moment, recording, finding_moment(finding));
        print(",\"n\":%u", finding->step);
        add_frames(&moment, 1);
        json_heap(&moment, NULL);
    }
    end_record();
}

static void json_system_call(const struct trap *trap)
{
    const struct trap_frame *frame = &trap->copy.frame;
    word_t result;
    json_string("name", *trap->copy.name ? trap->copy.name : NULL);
    print(",\"number\":%u,\"arguments\":[", (uint32_t)frame->general[REG_AX]);
    for (unsigned i = 0; i < system_call_registers(&trap->copy); i++)
        print("%s\"0x%" PRIxWORD "\"", i ? "," : "", frame->general[argument_register(frame, i)]);
    print("]");
    if (system_call_result(&trap->before, &trap->copy, &result))
        print(",\"result\":%" PRIdWORD, (signed_word_t)result);
}

static void on_trap(const struct trap *trap, enum trap_detail detail)
{
    (void)detail;
    TEXT(text, 1000);
    trap_title(text, trap);
    begin_record("trap");
    print(",\"n\":%u,\"vector\":%" PRIuWORD, trap->before.step, trap->copy.frame.vector);
    json_string("message", text->string);
    if (is_system_call(&trap->copy.frame))
        json_system_call(trap);
    print(",\"frame\":[");
    for (unsigned index = TRAP_WORDS; index-- > 0;) {
        struct trap_word word = trap_word(trap, index);
        print("{\"pushed_by\":\"%s\"", word.is_by_cpu ? "cpu" : "kernel");
        json_string("name", word.name);
        json_address("address", word.address);
        json_address("contents", word.contents);
        text_truncate(text, 0);
        trap_word_value(text, trap, &word);
        json_string("value", text->string);
        text_add(log_out, index ? "}," : "}]");
    }
    end_record();
}

static void add_place(const char *type, uint32_t name, uint32_t place, uint32_t size)
{
    begin_record(type);
    json_string("name", map_string(&recording->map, name));
    json_address("address", recording->map.base + place);
    print(",\"size\":%u", size);
}

static void show_data(void)
{
    const struct map *map = &recording->map;
    struct moment start;
    moment_at(&start, recording, 0);
    for (uint32_t i = 0; i < map_count(map, MAP_SECTIONS); i++) {
        const struct map_section *section = &map->sections[i];
        add_place("section", section->name, section->place, section->size);
        print(",\"in_file\":%s", section->flags & SECTION_IN_FILE ? "true" : "false");
        end_record();
    }
    for (uint32_t i = 0; i < map_count(map, MAP_GLOBALS); i++) {
        const struct map_global *global = &map->globals[i];
        const struct map_section *section = map_section_at(map, map->base + global->place);
        TEXT(value, 800);
        add_value_at(value, &start, global->type, map->base + global->place, global->size);
        add_place("global", global->name, global->place, global->size);
        json_string("section", section ? map_string(map, section->name) : NULL);
        json_string("value", value->string);
        end_record();
    }
}

/* Left out for an exit that the recording does not have, of which null would say too much. */
static void json_exited_in(void)
{
    bool has_exited = recording->outcome.ending == ENDED_BY_EXIT;
    if (has_exited && (recording->cut || !recording->states.count))
        return;
    word_t call = has_exited ? states_get(&recording->states, recording->steps).call : NO_CALL;
    json_string("exited_in", call == NO_CALL
                                 ? NULL
                                 : call_name(recording, recording_call(recording, (uint32_t)call)));
}

static void show_end(void)
{
    TEXT(note, 1000);
    for (unsigned i = 0; run_note(note, recording, i); i++) {
        add_note(note);
        text_truncate(note, 0);
    }
    enum ending ending = recording->outcome.ending;
    begin_record("end");
    json_string("status", ending == ENDED_BY_EXIT ? "exit"
                          : was_stopped(ending)   ? "timeout"
                                                  : "signal");
    print(",\"code\":%d,\"steps\":%u,\"complete\":%s",
          was_stopped(ending) ? ending_status(recording) : recording->outcome.code,
          recording->steps, recording->cut ? "false" : "true");
    json_exited_in();
    end_record();
}

void show_json(const struct recording *shown, const struct options *options, uint32_t chosen)
{
    static const struct timeline_view view = {on_picture, on_step,    on_output,
                                              on_refusal, on_finding, on_trap};
    recording = shown;
    intel = options->intel;
    begin_record("start");
    print(",\"format\":%d,\"arch\":\"" ARCH_NAME "\"", JSON_FORMAT);
    json_string("program", map_string(&recording->map, recording->map.header->name));
    end_record();
    if (options->show != SHOW_SUMMARY && recording->states.count)
        show_data();
    timeline_play(recording, options->show, chosen, &view);
    show_end();
}
