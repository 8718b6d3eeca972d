/* Pointers that were used wrongly, in words. */
#include "lib/explain/findings/kinds.h"
#include "lib/explain/frames/slot.h"

#define VICTIM_LIMIT 4u

static bool was_refused(const struct account *account)
{
    const struct recording *recording = account->recording;
    return recording->outcome.ending == ENDED_BY_FAULT && !recording->cut &&
           account->moment.step + 1 == recording->steps;
}

static void add_actor(const struct account *account)
{
    add_callee(account->text, &account->recording->map, account->moment.instruction);
}

static void add_touched_value(const struct account *account, uint32_t type)
{
    const struct finding *finding = account->finding;
    struct moment moment;
    moment_at(&moment, account->recording, finding->step + finding->is_write);
    if (type == MAP_NONE)
        add_operand_value(account->text, &moment,
                          (struct operand){finding->address, finding->size, false});
    else
        add_value_at(account->text, &moment, type, finding->address, finding->size);
}

/* Names what is at `address`, or the part of it that `size` bytes are; returns its end, or 0. */
static word_t add_victim(struct text *text, const struct moment *moment, word_t address,
                         word_t size)
{
    struct location at;
    locate(&at, moment, address);
    const struct slot *slot = slot_at(&at.frame, moment, address);
    if (!slot && !at.global)
        return 0;
    word_t start = slot ? slot->address : at.start;
    word_t end = start + (slot ? slot->size : at.global->size);
    TEXT(name, 200);

    /* What starts in the middle of a variable has come from one member, and hits the next. */
    if (add_variable_part(name, &at, address > start ? 1 : (uint32_t)MIN(size, end - address))) {
        text_printf(text, "`%s`", name->string);
    } else if (slot) {
        slot_label(name, &at.frame, slot);
        bool is_bare = slot->kind == SLOT_PADDING || slot->kind == SLOT_ARGUMENT;
        bool is_passed = slot->kind == SLOT_OUTGOING && !slot->detail;
        text_printf(text,
                    slot_is_variable(slot) ? "`%s`"
                    : is_bare              ? "%s"
                    : is_passed            ? "an %s argument"
                                           : "the %s",
                    name->string);
    }
    return end;
}

/* "`total`, padding and the saved ebp" */
static void add_victims(struct text *text, const struct moment *moment, word_t low, word_t high)
{
    TEXT(last, 300);
    TEXT(next, 300);
    size_t start = text->length;
    for (unsigned count = 0; low && low < high && count <= VICTIM_LIMIT; text_truncate(next, 0)) {
        low = add_victim(next, moment, low, high - low);
        if (!low || strcmp(next->string, last->string) == 0)
            continue;
        text_printf(text, "%s%s", count > 1 ? ", " : "", last->string);
        text_truncate(last, 0);
        text_add(last, count++ < VICTIM_LIMIT ? next->string : "more");
    }
    text_printf(text, "%s%s", text->length > start ? " and " : "", last->string);
}

/* "one past the end of ", "3 elements before the start of ". `unit` is 0 where bytes are counted.
 */
static void add_distance(struct text *text, word_t bytes, word_t unit, bool is_before)
{
    if (unit && bytes == unit)
        text_add(text, "one");
    else if (unit)
        text_printf(text, "%" PRIuWORD " elements", bytes / unit);
    else
        add_count(text, bytes, "byte");
    text_add(text, is_before ? " before the start of " : " past the end of ");
}

static void add_library_overrun(const struct account *account, word_t start, word_t end)
{
    const struct finding *finding = account->finding;
    struct text *text = account->text;
    if (finding->detail == FOUND_IN_STRING && finding->address - start < end - start) {
        text_add(text, "No NUL ends the string in ");
        add_object(account, &finding->object);
        text_add(text, ", so ");
        add_actor(account);
        text_add(text, " goes on past its end");
        return;
    }
    add_actor(account);
    text_add(text, finding->is_write ? " tries to write " : " tries to read ");
    if (finding->size > INT32_MAX) { /* which may be more than the finding can hold */
        text_add(text, "2 GiB or more, as a negative size would make it, and so leaves ");
        add_object(account, &finding->object);
        return;
    }
    text_add(text, finding->detail == FOUND_AT_LEAST ? "at least " : "");
    add_count(text, finding->size, "byte");
    bool is_before = finding->address < start;
    text_add(text, is_before ? ", which start " : ", which reach ");
    add_distance(text,
                 is_before ? start - finding->address : finding->address + finding->size - end, 0,
                 is_before);
    add_object(account, &finding->object);
}

/* Returns the type of what the instruction names, or MAP_NONE. */
static uint32_t add_own_overrun(const struct account *account, word_t start, word_t end)
{
    const struct finding *finding = account->finding;
    struct text *text = account->text;
    TEXT(name, 400);
    struct access access = add_access_name(name, account);
    bool is_before = finding->address < start;
    word_t bytes = is_before ? start - finding->address : finding->address + finding->size - end;
    bool is_element =
        access.is_element && bytes % finding->size == 0 && (end - start) % finding->size == 0;
    if (name->length)
        text_printf(text, "`%s`", name->string);
    else
        text_printf(text, "The %u-byte %s", finding->size, finding->is_write ? "write" : "read");
    if (!is_element && name->length && bytes >= finding->size) {
        text_add(text, is_before ? " is before the start of " : " is past the end of ");
    } else {
        text_add(text, is_element ? " is " : is_before ? " starts " : " reaches ");
        add_distance(text, bytes, is_element ? finding->size : 0, is_before);
    }
    add_object(account, &finding->object);
    return access.type;
}

static bool add_pointer_name(struct text *text, const struct account *account)
{
    const struct recording *recording = account->recording;
    struct fetched fetched = add_fetched(text, recording, account->finding->loaded);
    return map_is_pointer(&recording->map, fetched.type);
}

void add_short_name(struct text *text, const struct account *account)
{
    const struct map *map = &account->recording->map;
    const struct object *object = &account->finding->object;
    TEXT(name, 100);
    if (!object->kind)
        text_add(text, "some memory");
    else if (is_row(map, object) && !is_named_row(map, object))
        text_printf(text, add_object_path(name, map, object) ? "a row of `%s`" : "a row",
                    name->string);
    else if (add_object_path(name, map, object))
        text_printf(text, "`%s`", name->string);
    else if (object->kind == OBJECT_BLOCK && object->member == MAP_NONE &&
             add_pointer_name(name, account))
        text_printf(text, "the memory that `%s` points to", name->string);
    else
        text_add(text, object->kind == OBJECT_LITERAL  ? "a string literal"
                       : object->member != MAP_NONE    ? "an array"
                       : object->kind == OBJECT_STREAM ? "a FILE"
                       : object->kind == OBJECT_ERRNO  ? "`errno`"
                       : object->kind == OBJECT_BLOCK  ? "a heap block"
                                                       : "alloca's memory");
}

void explain_out_of_bounds(const struct account *account)
{
    const struct finding *finding = account->finding;
    struct text *text = account->text;
    word_t start = object_start(&finding->object);
    word_t end = start + object_size(&finding->object);
    word_t low = finding->address, high = low + finding->size;
    uint32_t type = MAP_NONE;
    set_title(account, "%s %s of %s", finding->is_write ? "write" : "read",
              low < start ? "before the start" : "past the end", PHRASE(add_short_name, account));
    bool is_own = !is_library_call(account);
    if (is_own)
        type = add_own_overrun(account, start, end);
    else
        add_library_overrun(account, start, end);

    TEXT(victims, 1200);
    add_victims(victims, &account->moment, low < start ? low : MAX(low, end),
                low < start ? MIN(high, start) : high);
    if (!was_refused(account) && (is_own || victims->length)) {
        text_add(text, finding->is_write ? "; it wrote" : "; it read");
        if (is_own) {
            text_add_char(text, ' ');
            add_touched_value(account, type);
        }
        if (victims->length)
            text_printf(text, " %s%s",
                        finding->is_write ? "over "
                        : is_own          ? "from "
                                          : "",
                        victims->string);
    }
    text_add_char(text, '.');
}

/* The usual way for a local's address to outlive it. */
static void add_returned_address(const struct account *account)
{
    const struct recording *recording = account->recording;
    const struct map *map = &recording->map;
    const struct object *object = &account->finding->object;
    const struct call *call = recording_call(recording, object->call);
    const struct map_instruction *last = step_instruction(recording, call->end - 1);
    uint32_t type = call->function == MAP_NONE ? MAP_NONE : map->functions[call->function].result;
    if (last && last->operation == OPERATION_RETURN && type != MAP_NONE &&
        map->types[type].kind == TYPE_POINTER &&
        states_get(&recording->states, call->end - 1).general[REG_AX] - object->address <
            object->size)
        text_printf(account->text,
                    " %s returned the address of its own local variable. " RETURN_ADVICE,
                    PHRASE(add_call_name, recording, call));
}

void explain_dangling(const struct account *account)
{
    const struct finding *finding = account->finding;
    struct text *text = account->text;
    TEXT(name, 400);
    const struct object *object = &finding->object;
    if (object->kind == OBJECT_STREAM) {
        explain_closed(account);
        return;
    }
    bool has_returned = object->kind != OBJECT_BLOCK &&
                        recording_call(account->recording, object->call)->end <= finding->step;
    set_title(account, "use of %s after %s", PHRASE(add_short_name, account),
              object->kind == OBJECT_BLOCK ? "it was freed"
              : has_returned               ? "its function has ended"
                                           : "its block has ended");
    if (is_library_call(account)) {
        add_actor(account);
        text_add(text, finding->is_write ? " writes to " : " reads ");
        if (add_pointer_name(name, account))
            text_printf(text, "what `%s` points to: ", name->string);
    } else if (add_access_name(name, account).type != MAP_NONE) {
        text_printf(text, "`%s` is %s, but it lies in ", name->string,
                    finding->is_write ? "written" : "read");
    } else {
        text_add(text, finding->is_write ? "A write goes to " : "A read goes to ");
    }
    add_object(account, &finding->object);
    text_add(text, ", ");
    add_object_end(account, &finding->object);

    struct frame frame;
    text_truncate(name, 0);
    if (frame_containing(&frame, &account->moment, finding->address) &&
        frame.index != finding->object.call &&
        add_victim(name, &account->moment, finding->address, finding->size)) {
        text_printf(text, ". Those bytes are now %s in ", name->string);
        add_call_name(text, account->recording, frame.activation.call);
    }
    text_add_char(text, '.');
    if (has_returned)
        add_returned_address(account);
}

/* Names the call whose frame last held a dead address, by the variable that was there. */
static void add_former_owner(const struct account *account)
{
    const struct recording *recording = account->recording;
    uint32_t stamp = history_stamp(&recording->history, account->moment.step,
                                   account->finding->address, account->finding->size);
    if (!stamp || step_ran_library(recording, stamp - 1))
        return;
    struct moment then;
    struct frame frame;
    moment_at(&then, recording, stamp);
    if (frame_containing(&frame, &then, account->finding->address) &&
        frame.activation.call->end <= account->moment.step) {
        text_add(account->text, " That was ");
        add_target_name(account->text, &then, account->finding->address);
        text_add(account->text, ", before that call returned.");
    }
}

void explain_dead_access(const struct account *account)
{
    const struct finding *finding = account->finding;
    const struct object *object = &finding->object;
    struct account machine = machine_part(account);
    text_add(machine.text, finding->is_write ? " It writes " : " It reads ");
    add_touched_value(&machine, MAP_NONE);
    text_printf(machine.text,
                " at 0x%" PRIxWORD ", %" PRIuWORD " bytes below %s, where no live frame is.",
                finding->address, account->moment.state.general[REG_SP] - finding->address,
                register_name(REG_SP));
    if (object->kind && object->call != NO_CALL &&
        recording_call(account->recording, object->call)->end <= finding->step) {
        explain_dangling(account);
        return;
    }
    add_culprit(account, false);
    text_printf(account->text,
                " %s memory below the stack pointer, which any call or signal may overwrite.",
                finding->is_write ? "writes to" : "reads");
    add_former_owner(account);
}

void explain_bad_free(const struct account *account)
{
    const struct finding *finding = account->finding;
    const struct object *object = &finding->object;
    struct text *text = account->text;
    add_actor(account);
    text_add(text, " is given ");
    if (finding->detail == FOUND_MISMATCHED) {
        set_title(account, "a heap block is freed in the wrong way");
        const char *maker = map_string(&account->recording->map,
                                       step_instruction(account->recording, object->born)->callee);
        add_object(account, object);
        text_printf(text, ", which only %s may take back",
                    strcmp(maker, "operator new") == 0     ? "delete"
                    : strcmp(maker, "operator new[]") == 0 ? "delete[]"
                                                           : "free");
    } else if (object->kind == OBJECT_BLOCK && object->ended != NO_STEP) {
        set_title(account, "%s is freed twice", PHRASE(add_short_name, account));
        add_object(account, object);
        text_add(text, ", ");
        add_object_end(account, object);
        text_add(text, " already");
    } else if (object->kind == OBJECT_BLOCK) {
        word_t distance = finding->address - object->address;
        set_title(account, "the pointer to be freed is not at the start of its block");
        text_printf(text, "an address %s %s the start of ",
                    PHRASE(add_count, MIN(distance, -distance), "byte"),
                    (signed_word_t)distance < 0 ? "before" : "after");
        add_object(account, object);
        text_add(text, "; it needs the start itself");
    } else {
        set_title(account, "the memory to be freed was never allocated on the heap");
        text_add(text, "an address in ");
        if (object->kind)
            add_object(account, object);
        else if (!map_global_at(&account->recording->map, finding->address) &&
                 is_in_literal(account, finding->address))
            text_add(text, "a string literal");
        else
            add_target_name(text, &account->moment, finding->address);
        text_add(text, ". Only what came from malloc, new or their like may be freed");
    }
    text_add_char(text, '.');
}
