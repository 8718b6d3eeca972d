#include "lib/check/library/containers.h"

#include "lib/check/library/references.h"
#include "lib/check/objects/elements.h"
#include "lib/check/objects/methods.h"

enum effect {
    UNKNOWN,
    LOOKS,
    GIVES_POINTER, /* or a reference */
    GIVES_ITERATOR,
    GIVES_VIEW, /* a length, and then a pointer */
    STEPS,      /* an iterator, and gives that or a copy of its old value */
    CONVERTS,   /* constructs an iterator, perhaps from another */
    MOVES,      /* perhaps, the elements to new room. This and the rest are unknown functions too */
    INSERTS,    /* the same, and may give an iterator */
    REMOVES_LAST,
    DESTROYS,
};

struct method {
    const char *names; /* with a space behind each */
    enum effect effect;
};

/* swap is left out, since the elements live on in the other container. */
static const struct method of_containers[] = {
    {"size length empty capacity ", LOOKS},
    {"operator[] at front back data c_str get operator* operator-> ", GIVES_POINTER},
    {"string_view ", GIVES_VIEW},
    {"begin end cbegin cend ", GIVES_ITERATOR},
    {"push_back emplace_back resize reserve shrink_to_fit assign append clear reset operator= "
     "operator+= ",
     MOVES},
    {"insert emplace erase ", INSERTS},
    {"pop_back ", REMOVES_LAST},
    {"~vector ~basic_string ~unique_ptr ", DESTROYS},
    {NULL, UNKNOWN},
};

static const struct method of_iterators[] = {
    {"operator* operator-> operator[] ", GIVES_POINTER},
    {"operator+ operator- ", GIVES_ITERATOR},
    {"operator++ operator-- operator+= operator-= ", STEPS},
    {"__normal_iterator ", CONVERTS},
    {NULL, UNKNOWN},
};

static const char comparisons[] =
    "operator== operator!= operator< operator> operator<= operator>= operator- ";

struct method_call {
    struct pass *pass;
    enum effect effect;
    struct arguments rest;
    struct argument self;
    word_t returned_at; /* on i386, an iterator goes where a hidden first argument points */
};

/* The symbol is such as "std::string::size@plt". */
static enum effect effect_of(const struct map *map, const struct map_symbol *symbol)
{
    const char *whole = map_string(map, symbol->name), *name = whole;
    for (const char *at = whole; *at; at++)
        name = *at == ':' ? at + 1 : name;
    const struct method *method = of_containers;
    if (starts_with(whole, "__gnu_cxx::__normal_iterator::"))
        method = of_iterators;
    else if (starts_with(whole, "__gnu_cxx::operator") && is_one_of(name, comparisons))
        return LOOKS;
    else if (symbol->container == MAP_NONE)
        return UNKNOWN;
    while (method->names && !is_one_of(name, method->names))
        method++;
    return method->effect;
}

static void store_iterator(struct pass *pass, word_t address, uint32_t object)
{
    struct value value = unknown_value(pass_stamp(pass));
    value.object = object;
    count_as_written(pass, address, WORD, WRITTEN_YES);
    shadow_store(&pass->memory, address, WORD, &value);
}

/* To make a pointer to the end is no mistake, as in `&v[v.size()]`; it is checked when it is used.
 */
static bool check_given(const struct method_call *call, uint32_t elements, word_t address)
{
    struct pass *pass = call->pass;
    struct value pointer = call->self.value;
    pointer.object = elements;
    const struct object *object = object_of(pass, &pointer);
    if (!object || object->kind != OBJECT_ELEMENTS)
        return true;
    struct object used = elements_in_use(pass, object, address, false);
    return (used.ended == NO_STEP && address - used.address <= used.size) ||
           check_reach(pass, &pointer, object, (struct reach){address, 1, false, FOUND_BY_METHOD});
}

static uint32_t give(const struct method_call *call, uint32_t elements)
{
    word_t result = call->pass->step.after.state.general[REG_AX];
    if (call->effect == GIVES_POINTER)
        return check_given(call, elements, result) ? elements : NO_OBJECT;
    if (call->returned_at)
        store_iterator(call->pass, call->returned_at + (call->effect == GIVES_VIEW) * WORD,
                       elements);
    bool is_self = call->effect == STEPS && result == call->self.word;
    return call->returned_at ? NO_OBJECT : is_self ? call->self.value.object : elements;
}

static uint32_t follow_iterator(struct method_call *call)
{
    struct pass *pass = call->pass;
    const struct history *history = &pass->recording->history;
    word_t self = call->self.word, from = self;
    if (call->effect == CONVERTS)
        from = next_argument(&call->rest, WORD, false).word;
    word_t old = history_word(history, pass->step.number, from);
    struct value held = {0};
    if (call->effect != CONVERTS || (old && old == history_word(history, pass_stamp(pass), self)))
        shadow_load(&pass->memory, from, WORD, &held);
    follow_changes(pass);
    if (call->effect == STEPS || call->effect == CONVERTS)
        store_iterator(pass, self, held.object);
    return call->effect == CONVERTS ? NO_OBJECT : give(call, held.object);
}

/* The method may call the program's own constructors and destructors, and so be over only later. */
static void begin_change(struct method_call *call, uint32_t type)
{
    struct pass *pass = call->pass;
    struct container before;
    uint32_t elements = elements_of(pass, type, call->self.word, call->effect == REMOVES_LAST);
    if (!elements)
        return;
    if (call->effect == REMOVES_LAST &&
        container_read(&before, pass->recording, pass->step.number, type, call->self.word))
        check_given(call, elements, before.start + before.size - before.stride);
    object_at(pass, elements)->is_changing = true;
    pass->top->changes = elements;
    pass->top->destroys = call->effect == DESTROYS;
}

bool follow_method(struct pass *pass, bool has_returned, struct method_result *result)
{
    const struct map *map = &pass->recording->map;
    const struct step *step = &pass->step;
    struct site *site = pass_site(pass);
    if (!site->symbol && step->instruction->callee && is_plain_cpp(pass->top) &&
        (site->symbol = map_symbol_at(map, step->left->pc)))
        site->effect = effect_of(map, site->symbol);
    if (!site->symbol ||
        !check_references(pass, map_string(map, site->symbol->arguments), has_returned) ||
        site->effect == UNKNOWN || (!has_returned && site->effect < MOVES))
        return false;
    uint32_t type = site->symbol->container;
    struct method_call call = {pass, site->effect, .rest.pass = pass};

    /* Only some of a string's ways to insert give an iterator. */
    if (!has_returned && call.effect == INSERTS && map->types[type].flags & TYPE_IS_STRING)
        return false;
    if (has_popped(pass, has_returned) || (WORD == 4 && !has_returned && call.effect == INSERTS))
        call.returned_at = next_argument(&call.rest, WORD, false).word;
    call.self = take_argument(&call.rest, WORD);
    if (call.effect == INSERTS && map->types[type].flags & TYPE_IS_VECTOR) {
        struct argument place = next_argument(&call.rest, WORD, false);
        check_given(&call, place.value.object, place.word);
    }
    if (call.effect >= MOVES) {
        begin_change(&call, type);
        return false;
    }
    if (call.effect != LOOKS && type == MAP_NONE) {
        result->object = follow_iterator(&call);
        return true;
    }
    follow_changes(pass);
    if (call.returned_at)
        count_as_written(pass, call.returned_at, WORD, WRITTEN_YES);
    if (call.effect != LOOKS)
        result->object = give(&call, elements_of(pass, type, call.self.word, true));
    result->reg = call.effect == GIVES_VIEW ? REG_DX : REG_AX;
    return true;
}
