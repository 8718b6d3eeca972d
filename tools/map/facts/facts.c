/* An instruction and a reference belong together if they have the same position, and the address
 * that the code adds up is the reference's. Inside a macro many references share one position.
 * Where two could be meant, the instruction gets no fact. */
#include "tools/map/facts/facts.h"

#include "tools/map/facts/meaning.h"

#include <string.h>

#define REFERENCE_LIMIT 1000u /* at one position: each is held against every instruction there */

struct matching {
    const struct code *code;
    struct tables *tables;
    struct dump *dump;
    struct names names;
    GHashTable *statements; /* by position */
    GPtrArray *in_order;    /* the same as the code has them, so that each build gives one map */
};

/* A position of the function: where its instructions are, and what they may mean. */
struct statement {
    const struct position *position;
    struct stretch code;
    GArray *meanings;
};

enum answer { NO, PERHAPS, YES };

/* Whether the reference has one of its first `size` bytes where the sum may be. */
static bool reaches(const struct meaning *meaning, const struct sum *sum, int64_t size)
{
    return !sum->is_foreign && meaning->fact.root == sum->base && meaning->offset <= sum->high &&
           meaning->offset + size > sum->low;
}

static enum answer perhaps(bool is_possible)
{
    return is_possible ? PERHAPS : NO;
}

static enum answer is_accessed(const struct meaning *meaning, const struct map_access *access,
                               struct sum sum)
{
    const struct reference *reference = meaning->reference;

    /* An address may be used at its own position, with more added to it. */
    if (reference->is_address && !reference->size)
        return perhaps(!reference->is_pointer && (!meaning->is_known || reaches(meaning, &sum, 1)));
    if (!(access->flags & (reference->is_written ? ACCESS_WRITE : ACCESS_READ)))
        return NO;
    if (!meaning->is_known)
        return perhaps(!sum.base || (!reference->is_pointer && sum.low != sum.high));

    /* A variable may be reached through a table of addresses, as in position-independent code. */
    if (meaning->fact.root && !sum.base)
        return perhaps(meaning->is_indexed && sum_is_indexed(&sum));

    /* What the access itself adds to a pointer is never part of an index. */
    if (!sum.base)
        sum.low += MAX(access->displacement, 0);
    if (meaning->is_indexed != sum_is_indexed(&sum) || !reaches(meaning, &sum, meaning->size))
        return NO;
    return reference->size || access->size <= meaning->size ? YES : perhaps(meaning->is_aggregate);
}

static bool is_made(const struct meaning *meaning, const struct sum *sum)
{
    return meaning->is_indexed == sum_is_indexed(sum) && reaches(meaning, sum, 1) &&
           (sum->base || meaning->is_indexed || meaning->offset);
}

static void widen(struct map_fact *fact)
{
    for (unsigned i = 0; i < MAP_ARRAYS; i++)
        fact->arrays[i].member = MAP_NONE;
}

/* Makes `fact` one that holds for `other` too. False if there is none. */
static bool merge(struct map_fact *fact, const struct map_fact *other)
{
    for (unsigned i = 0; i < MAP_ARRAYS; i++)
        if (memcmp(&fact->arrays[i], &other->arrays[i], sizeof *fact->arrays) != 0)
            fact->arrays[i].member = MAP_NONE;
    return fact->root == other->root && fact->start == other->start;
}

/* Has the instruction before which a register holds the array's index keep that. */
static bool find_index(const struct matching *matching, const struct sum *sum,
                       struct map_array *array)
{
    const struct term *term = sum_term(sum, array->is_backward ? -array->stride : array->stride);
    struct map_transfer *keeper = term ? &term->before->row.transfer : NULL;
    if (!term || (keeper->keeps_index && keeper->keeps_index != term->reg + 1))
        return false;
    keeper->keeps_index = term->reg + 1;
    array->index = (uint32_t)(term->before - code_instruction(matching->code, 0));
    return true;
}

/* Returns 1 more than its row. */
static uint32_t add_fact(struct matching *matching, struct map_fact fact, const struct sum *sum,
                         struct instruction *first)
{
    for (struct map_array *array = fact.arrays; array < fact.arrays + MAP_ARRAYS; array++) {
        if (array->member != MAP_NONE && array->stride && !find_index(matching, sum, array))
            array->member = MAP_NONE;
        if (array->member != MAP_NONE && fact.root == ROOT_POINTER)
            first->row.flags |= INSTRUCTION_BEGINS_STATEMENT;
    }
    return tables_add(matching->tables, MAP_FACTS, &fact) + 1;
}

static void match_access(struct matching *matching, const GArray *meanings,
                         struct map_access *access, struct sum sum, struct instruction *first)
{
    struct map_fact fact = {0};
    bool is_found = false, is_harmless = true, is_piece = false;
    FOR_EACH_ELEMENT (const struct meaning, meaning, meanings) {
        enum answer answer = is_accessed(meaning, access, sum);
        if (answer == NO)
            continue;
        if (!is_found)
            fact = meaning->fact;
        if (answer == PERHAPS || !merge(&fact, &meaning->fact))
            return;
        is_found = true;
        is_harmless &= meaning->is_harmless;
        is_piece |= access->size != meaning->size;
    }

    /* Nothing says how far into the reference a piece of it lies. */
    for (unsigned i = 0; i < MAP_ARRAYS; i++)
        if (is_piece && fact.arrays[i].is_backward)
            fact.arrays[i].member = MAP_NONE;
    if (!is_harmless)
        access->fact = add_fact(matching, fact, &sum, first);
}

/* `last` is the position if its code ends here, or else NULL. */
static void count_makers(GArray *meanings, struct instruction *instruction, const struct sum *made,
                         const struct position *last, struct instruction *first)
{
    FOR_EACH_ELEMENT (struct meaning, meaning, meanings) {
        const struct reference *reference = meaning->reference;
        bool is_result = last && last->last_statement == reference->result_of && !meaning->offset &&
                         !meaning->is_indexed && (!reference->uses || *reference->uses == 1);
        if (meaning->is_known && reference->is_address &&
            (reference->result_of ? is_result : made && is_made(meaning, made))) {
            meaning->matches++;
            meaning->maker = instruction;
            meaning->first = first;
            meaning->made = made ? *made : (struct sum){0};
        }
    }
}

/* A copy of a struct, or an index, may take the variable's address without a reference for that. */
static bool may_take_address(const struct meaning *meaning, const struct map_fact *fact)
{
    return meaning->is_known && !meaning->reference->is_address && fact->root &&
           (meaning->is_aggregate || meaning->is_indexed) && meaning->fact.root == fact->root &&
           meaning->fact.start == fact->start;
}

/* If only one instruction could make an address, it does. */
static void match_addresses(struct matching *matching, const GArray *meanings)
{
    FOR_EACH_ELEMENT (const struct meaning, meaning, meanings) {
        struct map_fact fact = meaning->fact;
        bool is_sure = meaning->matches == 1 && !meaning->maker->row.transfer.fact;
        FOR_EACH_ELEMENT (const struct meaning, other, meanings) {
            if (!is_sure)
                break;
            if (other->matches == 1 && other->maker == meaning->maker)
                is_sure = merge(&fact, &other->fact);
            else if (may_take_address(other, &fact))
                widen(&fact);
        }

        /* The pointer is only just made, and a first member starts where it points. */
        for (unsigned i = 0; meaning->reference->result_of && i < MAP_ARRAYS; i++)
            fact.arrays[i].is_backward = true;
        if (is_sure)
            meaning->maker->row.transfer.fact =
                add_fact(matching, fact, &meaning->made, meaning->first);
    }
}

/* An address that leads to the very text of a literal at this position is that literal's,
 * unless it may be the end of a variable. */
static void match_literal(struct matching *matching, const struct position *position,
                          struct instruction *instruction)
{
    const struct image *image = matching->code->image;
    struct map_transfer *transfer = &instruction->row.transfer;
    if (!position || !position->literals->len || position->has_other_string ||
        (transfer->kind != TRANSFER_ADDRESS &&
         (transfer->kind != TRANSFER_COPY || transfer->from.place != OPERAND_CONSTANT)))
        return;
    uint32_t place = instruction_mention(image, instruction);
    const struct section *section = image_section_at(image, place);
    bool is_indexed =
        transfer->kind == TRANSFER_ADDRESS && instruction->row.accesses->index != REG_NONE;
    const struct map_global *global = element_up_to(matching->tables->rows[MAP_GLOBALS],
                                                    offsetof(struct map_global, place), place);
    if (!section || !section->bytes || section->flags & SECTION_WRITABLE || is_indexed ||
        (global && place - global->place <= global->size))
        return;
    for (unsigned i = 0; i < position->literals->len; i++) {
        const char *text = position->literals->pdata[i];
        struct map_fact fact = {ROOT_LITERAL, (int32_t)place, .size = strlen(text) + 1};
        widen(&fact);
        if (fact.size <= section->size - (place - section->place) && !transfer->fact &&
            memcmp(section->bytes + (place - section->place), text, fact.size) == 0)
            transfer->fact = tables_add(matching->tables, MAP_FACTS, &fact) + 1;
    }
}

static const struct position *position_of(const struct matching *matching,
                                          const struct instruction *instruction)
{
    return instruction ? dump_position(matching->dump, instruction->row.line, instruction->column)
                       : NULL;
}

static void statement_free(void *statement)
{
    g_array_unref(((struct statement *)statement)->meanings);
    g_free(statement);
}

static void list_statements(struct matching *matching, const struct instruction *at)
{
    for (; at; at = code_next(matching->code, at)) {
        void *position = (void *)position_of(matching, at);
        struct statement *statement = g_hash_table_lookup(matching->statements, position);
        if (!statement) {
            statement = g_new(struct statement, 1);
            statement->position = position;
            statement->code.low = at->row.place;
            statement->meanings = g_array_new(FALSE, FALSE, sizeof(struct meaning));
            g_hash_table_insert(matching->statements, position, statement);
            g_ptr_array_add(matching->in_order, statement);
        }
        statement->code.high = at->row.place;
    }
    for (unsigned i = 0; i < matching->in_order->len; i++) {
        const struct statement *statement = matching->in_order->pdata[i];
        const struct position *position = statement->position;
        if (position && position->references->len <= REFERENCE_LIMIT)
            FOR_EACH_ELEMENT (const struct reference, reference, position->references)
                meanings_add(statement->meanings, &matching->names, reference, statement->code);
    }
}

/* Sums start afresh at each position, and wherever control may come from elsewhere. */
static void match_function(struct matching *matching, const struct function *function)
{
    const struct code *code = matching->code;
    struct instruction *start = code_instruction(code, function->first), *first = NULL;
    struct sums sums = {.code = code, .has_frame_pointer = function->anchors >> REG_BP & 1};
    g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
    for (const struct instruction *at = start; at; at = code_next(code, at))
        g_hash_table_add(targets, GUINT_TO_POINTER(at->destination));
    list_statements(matching, start);

    for (struct instruction *at = start; at; at = code_next(code, at)) {
        const struct position *position = position_of(matching, at);
        GArray *meanings =
            ((struct statement *)g_hash_table_lookup(matching->statements, position))->meanings;
        if (!first || at[-1].row.operation == OPERATION_CALL ||
            g_hash_table_contains(targets, GUINT_TO_POINTER(at->row.place)))
            sums_forget(&sums, at);
        first = first ? first : at;
        for (unsigned i = 0; i < at->row.access_count; i++) {
            struct map_access *access = &at->row.accesses[i];
            if (!(access->flags & ACCESS_IMPLIED) && access->flags & (ACCESS_READ | ACCESS_WRITE))
                match_access(matching, meanings, access, sum_of_access(&sums, access), first);
        }
        match_literal(matching, position, at);
        if (at->row.callee && position && position->has_substitute && !position->has_other_call)
            at->row.flags |= INSTRUCTION_SUBSTITUTE;
        struct sum made;
        bool is_new = sums_follow(&sums, at, &made);
        bool is_last = position_of(matching, code_next(code, at)) != position;
        count_makers(meanings, at, is_new ? &made : NULL, is_last ? position : NULL, first);
        first = is_last ? NULL : first;
    }
    for (unsigned i = 0; i < matching->in_order->len; i++)
        match_addresses(matching, ((struct statement *)matching->in_order->pdata[i])->meanings);
    g_ptr_array_set_size(matching->in_order, 0);
    g_hash_table_remove_all(matching->statements);
}

/* Code of which the dump says nothing may be on the way to a result, but for that at the braces. */
static void mark_results(const struct matching *matching, struct function *function)
{
    struct instruction *first = code_instruction(matching->code, function->first);
    if (function->row.result == MAP_NONE || !dump_may_run_off(matching->dump))
        return;
    function->row.flags |= FUNCTION_MAY_RUN_OFF;
    const struct instruction *last = first;
    while (code_next(matching->code, last))
        last = code_next(matching->code, last);
    for (struct instruction *at = first; at; at = code_next(matching->code, at)) {
        const struct position *position = position_of(matching, at);
        bool is_at_brace = (at->row.line == first->row.line && at->column == first->column) ||
                           (at->row.line == last->row.line && at->column == last->column);
        if (position ? position->is_before_result : !is_at_brace)
            at->row.flags |= INSTRUCTION_BEFORE_RESULT;
    }
}

void facts_match(const struct code *code, struct tables *tables, const char *text)
{
    struct matching matching = {.code = code, .tables = tables, .dump = dump_open(text)};
    matching.statements = g_hash_table_new_full(NULL, NULL, NULL, statement_free);
    matching.in_order = g_ptr_array_new();
    names_open(&matching.names, tables);
    FOR_EACH_ELEMENT (const struct symbol, symbol, code->image->symbols) {
        uint32_t index = code_function_at(code, symbol->place);
        struct function *function = index == MAP_NONE ? NULL : code_function(code, index);
        if (function && is_plain_code(function->row.flags) &&
            dump_read(matching.dump, symbol->name,
                      code_instruction(code, function->first)->column)) {
            names_enter(&matching.names, function, index);
            match_function(&matching, function);
            mark_results(&matching, function);
        }
    }
    names_close(&matching.names);
    g_hash_table_unref(matching.statements);
    g_ptr_array_unref(matching.in_order);
    dump_close(matching.dump);
}
