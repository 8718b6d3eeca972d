/* A crash over an address: which pointer it was, where its value was made, and the usual causes.
 * These come from types and from the recording, and never from the source's text. */
#include "lib/check/library/routines.h"
#include "lib/explain/findings/kinds.h"

static bool is_number(const struct map *map, struct fetched fetched)
{
    unsigned kind = fetched.type == MAP_NONE ? TYPE_OPAQUE : map->types[fetched.type].kind;
    return kind >= TYPE_SIGNED && kind <= TYPE_UNSIGNED_CHAR;
}

/* The letters of scanf or one of its like; NULL for any other call. */
static const char *scanning_letters(const struct recording *recording, uint32_t call)
{
    const struct map_instruction *at = call == NO_STEP ? NULL : step_instruction(recording, call);
    const struct routine *routine =
        at ? routine_named(map_string(&recording->map, at->callee)) : NULL;
    return routine && is_among('F', routine->arguments) ? routine->arguments : NULL;
}

/* Whether a number stands for the format, or for the file or text before it. No `&` helps there. */
static bool is_before_targets(const struct recording *recording, uint32_t call, const char *letters,
                              struct fetched number)
{
    struct state state = states_get(&recording->states, call);
    unsigned bits = 8 * MIN(recording->map.types[number.type].size, sizeof(uint32_t));
    for (unsigned i = 0; i <= (*letters != 'F'); i++) {
        uint32_t word = (uint32_t)(WORD == 8 ? state.general[i ? REG_SI : REG_DI]
                                             : history_word(&recording->history, call,
                                                            state.general[REG_SP] + i * WORD));
        if (word == (uint32_t)number.value || word == ((uint32_t)number.value | ~1u << (bits - 1)))
            return true;
    }
    return false;
}

/* Every argument of scanf and its like is a pointer. */
bool add_missing_ampersand(const struct account *account, uint32_t step)
{
    const struct recording *recording = account->recording;
    const struct map *map = &recording->map;
    TEXT(name, 200);
    uint32_t call = step == NO_STEP ? NO_STEP : next_call(recording, step);
    const char *letters = scanning_letters(recording, call);
    if (!letters || is_in_assembly(account))
        return false;
    struct fetched fetched = add_fetched(name, recording, step + 1);
    if (!is_number(map, fetched) || passed_to(recording, step) != call) {
        text_truncate(name, 0);
        fetched = add_float_argument(name, recording, call);

        /* It may be the upper half that was read first. */
        if (fetched.type == MAP_NONE || (step != call && fetched.step - step > (WORD == 4)))
            return false;
    } else if (is_before_targets(recording, call, letters, fetched)) {
        return false;
    }
    TEXT(callee, 100);
    TEXT(address, 200);
    add_callee(callee, map, step_instruction(recording, call));
    text_printf(address, *name->string == '*' ? "%s" : "&%s",
                name->string + (*name->string == '*'));
    const char *crash = account->finding->is_fatal ? "crash: " : "";
    bool is_char = map->types[fetched.type].size == 1;
    if (is_char)
        set_title(account, "%s%s needs an address, not the value of `%s`", crash, callee->string,
                  name->string);
    else
        set_title(account, "%s%s needs `%s`, not `%s`", crash, callee->string, address->string,
                  name->string);
    text_printf(account->text,
                "%s is given the value of `%s`, but it needs the address at which to store what it "
                "reads. ",
                callee->string, name->string);
    text_printf(account->text,
                is_char ? "For `%%c`, write `%s`. For `%%s`, pass a whole array of char."
                        : "Write `%s`.",
                address->string);
    return true;
}

/* When a library function gives NULL; NULL if that is not known. */
static const char *reason_for_null(const char *name)
{
    const struct routine *routine = routine_named(name);
    if (routine && is_among(routine->result, "azrd"))
        return "it cannot get that much memory";
    if (strcmp(name, "fopen") == 0 || strcmp(name, "fopen64") == 0)
        return "it cannot open the file";
    if (strcmp(name, "getenv") == 0 ||
        (routine && (is_among(routine->result, "1t") || is_among(*routine->arguments, "hm"))))
        return "it finds nothing";
    return NULL;
}

static void add_origin(const struct account *account, bool is_null)
{
    const struct recording *recording = account->recording;
    const struct map *map = &recording->map;
    struct text *text = account->text;
    uint32_t step = account->finding->made - 1;
    const struct map_instruction *maker =
        account->finding->made ? step_instruction(recording, step) : NULL;
    if (!maker || step == account->finding->step ||
        (!maker->callee && maker->transfer.from.place >= OPERAND_ACCESS))
        return; /* what was only fetched has no known origin */
    if (is_null && maker->flags & INSTRUCTION_RETURNS_LOCAL) {
        TEXT(function, 200);
        add_map_string(function, map, map->functions[maker->function].name);
        set_title(account, "crash: %s returned the address of a local variable", function->string);
        text_printf(text, " %s returns the address of its own local variable", function->string);
        add_step_line(text, recording, step);
        text_add(text, ". That variable ends with the call, so the compiler has put NULL in the "
                       "address's place. " RETURN_ADVICE);
        return;
    }
    text_add(text, is_null ? " That NULL" : " That pointer");
    if (maker->callee) {
        const char *reason = reason_for_null(map_string(map, maker->callee));
        text_printf(text, " came from %s", PHRASE(add_callee, map, maker));
        add_step_line(text, recording, step);
        if (reason && is_null && !states_get(&recording->states, step + 1).general[REG_AX])
            text_printf(
                text,
                ", which returns NULL when %s. Test its result, and do not use it if it is NULL",
                reason);
    } else if (maker->line && !(map->functions[maker->function].flags & FUNCTION_HANDWRITTEN)) {
        text_printf(text, " was made in %s,",
                    PHRASE(add_map_string, map, map->functions[maker->function].name));
        add_step_line(text, recording, step);
    } else {
        text_add(text, " was made by ");
        add_step(account, step);
    }
    text_add_char(text, '.');
}

/* What a compiler puts into read-only data without a name, and is text or the NUL behind it. */
bool is_in_literal(const struct account *account, word_t address)
{
    const struct map *map = &account->recording->map;
    const struct map_section *section = map_section_at(map, address);
    const struct history *history = &account->recording->history;
    uint8_t byte = (uint8_t)history_number(history, account->moment.step, address, 1);
    if (!byte && !map_global_at(map, address - 1))
        byte = (uint8_t)history_number(history, account->moment.step, address - 1, 1);
    return section && strcmp(map_string(map, section->name), ".rodata") == 0 &&
           !is_in_assembly(account) && (byte >= ' ' || is_among((char)byte, "\t\n"));
}

/* "main writes through `p`", "strcpy reads through a pointer" */
static void add_use(const struct account *account, const char *name)
{
    const struct outcome *outcome = &account->recording->outcome;
    add_culprit(account, true);
    text_add(account->text, outcome->exception != EXCEPTION_PAGE_FAULT ? " uses "
                            : outcome->access == FAULT_WRITE           ? " writes through "
                                                                       : " reads through ");
    text_printf(account->text, *name ? "`%s`" : "a pointer", name);
}

static void explain_read_only(const struct account *account, const char *name, bool is_made)
{
    const struct map *map = &account->recording->map;
    word_t address = account->recording->outcome.address;
    const struct map_global *global = map_global_at(map, address);
    add_culprit(account, true);
    text_printf(account->text, *name ? " writes through `%s` to " : " writes to ", name);
    if (global) {
        set_title(account, "crash: write to the constant `%s`",
                  PHRASE(add_map_string, map, global->name));
        text_printf(account->text, "`%s`, which is in read-only memory.",
                    PHRASE(add_map_string, map, global->name));
    } else if (is_in_literal(account, address)) {
        set_title(account, "crash: write to a string literal");
        text_add(account->text, "a string literal, and those are read-only.");
        if (is_made)
            add_origin(account, false);
        text_add(account->text, " Text that is to change needs an array of its own, such as "
                                "`char text[] = \"...\"`.");
    } else {
        set_title(account, "crash: write to read-only memory");
        text_add(account->text, "memory that may only be read.");
    }
}

static void explain_number_as_pointer(const struct account *account, const char *name,
                                      struct fetched number)
{
    const struct map *map = &account->recording->map;
    set_title(account, "crash: the number `%s` is used as a pointer", name);
    add_culprit(account, true);
    text_printf(account->text, " takes `%s` for an address, but its type is `%s", name,
                PHRASE(add_declaration, map, number.type, 0));
    text_trim(account->text);
    text_printf(account->text, "`, and its value is %s.",
                PHRASE(add_value, &account->moment, number.type, (const uint8_t *)&number.value,
                       map->types[number.type].size));
}

/* Without the types, the pass may have taken an index for the pointer. Then `made` is the index's.
 */
static struct fetched add_suspect(struct text *name, const struct account *account, bool *is_made)
{
    const struct recording *recording = account->recording;
    const struct finding *finding = account->finding;
    struct fetched fetched = add_fetched(name, recording, finding->loaded);
    *is_made = true;
    if (finding->step == NO_STEP || map_is_pointer(&recording->map, fetched.type))
        return fetched;
    bool is_library = step_ran_library(recording, finding->step);
    if (is_library && fetched.type != MAP_NONE &&
        passed_to(recording, fetched.step) == finding->step)
        return fetched;
    text_truncate(name, 0);
    struct fetched other =
        is_library ? add_fetched(name, recording, 0) : add_address_source(name, &account->moment);
    *is_made = fetched.type == MAP_NONE || fetched.step == other.step;
    return other;
}

/* `step` has fetched a NULL. The one that ends argv lies just below the environment's list. */
static void add_end_of_arguments(const struct account *account, uint32_t step)
{
    const struct recording *recording = account->recording;
    const word_t *starts = recording->parcel.facts.first_stack.starts;
    struct moment then;
    struct operand bytes;
    moment_at(&then, recording, step);
    if (operand_find(&bytes, &then, ACCESS_READ) && bytes.address == starts[FIRST_ENVP] - WORD)
        text_printf(account->text,
                    " That NULL ends the list of the program's arguments: it was run with %s. Test "
                    "argc first.",
                    PHRASE(add_count, (bytes.address - starts[FIRST_ARGV]) / WORD - 1, "argument"));
}

/* As in `int *p = 5` or `puts('a')`. No memory is in the first page. */
static void name_constant(const struct account *account, bool has_name, word_t value)
{
    const struct recording *recording = account->recording;
    uint32_t step = account->finding->made - 1;
    const struct map_instruction *maker =
        account->finding->made ? step_instruction(recording, step) : NULL;
    if (!maker || maker->transfer.kind != TRANSFER_COPY ||
        maker->transfer.from.place != OPERAND_CONSTANT)
        return;
    word_t number = (word_t)maker->transfer.constant;
    if (number < PAGE_SIZE &&
        (has_name ? value == number : passed_to(recording, step) == account->finding->step))
        set_title(account, "crash: the number %" PRIuWORD " is used as a pointer", number);
}

/* Whether a pointer is bad by itself, and not only after an index has been added to it. */
static bool is_wild(const struct outcome *outcome, word_t pointer)
{
    return outcome->exception == EXCEPTION_PAGE_FAULT
               ? pointer / PAGE_SIZE == outcome->address / PAGE_SIZE
               : pointer > STACK_TOP;
}

/* The source has no pointer for an access that goes through the stack or the frame pointer. */
static bool explain_lost_frame(const struct account *account)
{
    const struct map_instruction *at = account->moment.instruction;
    struct frame frame;
    if (!at || account->finding->step == NO_STEP || account->recording->ends_in_library ||
        !frame_innermost(&frame, &account->moment))
        return false;
    for (unsigned i = 0; i < at->access_count; i++) {
        unsigned reg = at->accesses[i].base;
        if ((reg != REG_SP && (reg != REG_BP || !frame_base(&frame))) ||
            !is_wild(&account->recording->outcome, account->moment.state.general[reg]))
            continue;
        set_title(account, "crash: %s has lost its place on the stack", account->owner);
        text_printf(account->text, "%s finds its variables and its way back through %s, which is ",
                    account->owner, register_name(reg));
        add_suspect_word(account->text, account->moment.state.general[reg]);
        text_add(account->text, ". There is no stack at that address.");
        return true;
    }
    return false;
}

void explain_bad_pointer(const struct account *account)
{
    if (explain_lost_frame(account) || add_missing_ampersand(account, account->finding->step))
        return;
    const struct map *map = &account->recording->map;
    const struct outcome *outcome = &account->recording->outcome;
    bool is_paged = outcome->exception == EXCEPTION_PAGE_FAULT, is_made;
    TEXT(name, 200);
    struct fetched fetched = add_suspect(name, account, &is_made);
    bool has_name = map_is_pointer(map, fetched.type);
    bool is_null = has_name ? !fetched.value : is_paged && !outcome->address;
    if (is_number(map, fetched)) {
        if (!add_missing_ampersand(account, fetched.step))
            explain_number_as_pointer(account, name->string, fetched);
        return;
    }
    text_truncate(name, has_name ? name->length : 0);
    if (is_paged && outcome->mapped && outcome->access == FAULT_WRITE &&
        outcome->address < STACK_TOP) {
        explain_read_only(account, name->string, is_made);
        return;
    }
    if (is_null) {
        set_title(account,
                  has_name ? "crash: `%s` is a null pointer" : "crash: use of a null pointer",
                  name->string);
        add_use(account, name->string);
        text_add(account->text, has_name ? ", which is NULL." : " that is NULL.");
        if (has_name)
            add_end_of_arguments(account, fetched.step);
    } else {
        set_title(account,
                  !has_name ? "crash: use of an address that has no usable memory"
                  : is_wild(outcome, fetched.value)
                      ? "crash: `%s` does not point to usable memory"
                      : "crash: an access through `%s` reaches no usable memory",
                  name->string);
        add_use(account, name->string);
        text_add(account->text, ", and reaches an address that the program may not use.");
        if (has_name) {
            text_printf(account->text, " `%s` is ", name->string);
            add_suspect_word(account->text, fetched.value);
            text_add_char(account->text, '.');
        }
        if (is_made)
            name_constant(account, has_name, fetched.value);
    }
    if (!add_argument_advice(account) && is_made)
        add_origin(account, is_null);
}

void explain_bad_jump(const struct account *account, word_t target)
{
    const struct map_instruction *instruction = account->moment.instruction;
    bool is_return = instruction && instruction->operation == OPERATION_RETURN &&
                     !step_ran_library(account->recording, account->moment.step);
    TEXT(name, 200);
    struct fetched fetched = add_fetched(name, account->recording, account->finding->loaded);
    if (is_return) {
        set_title(account, "crash: %s returns to a place that has no code", account->owner);
        text_printf(account->text, "%s returns to ", account->owner);
    } else {
        set_title(account, "crash: the program goes to a place that has no code");
        add_culprit(account, true);
        text_printf(account->text,
                    map_is_pointer(&account->recording->map, fetched.type)
                        ? " calls `%s`, which is "
                        : " goes to ",
                    name->string);
    }
    if (target)
        add_suspect_word(account->text, target);
    text_add(account->text, target ? ", and there is no code at that address." : "NULL.");
    add_origin(account, !target);
}
