#include "lib/check/library/heap.h"

#include "lib/check/objects/elements.h"
#include "lib/check/objects/methods.h"
#include "lib/record/blocks.h"

enum family { FAMILY_UNKNOWN, FAMILY_MALLOC, FAMILY_NEW, FAMILY_NEW_ARRAY };

static enum family family_of(const char *name)
{
    if (strncmp(name, "operator ", strlen("operator ")) != 0)
        return *name ? FAMILY_MALLOC : FAMILY_UNKNOWN;
    return name[strlen(name) - 1] == ']' ? FAMILY_NEW_ARRAY : FAMILY_NEW;
}

/* C++ has three ways to get a block, each with its own way to give it back. A program that brings
 * its own new or delete may build either on any of them. */
static bool is_mismatched(const struct pass *pass, const struct object *object)
{
    const struct recording *recording = pass->recording;
    const struct map *map = &recording->map;
    if (!object || object->kind != OBJECT_BLOCK || !(pass->top->flags & FUNCTION_IN_CPP))
        return false;
    word_t pc = states_get(&recording->states, object_at(pass, object->row)->born).pc;
    const struct map_instruction *call = code_at(&recording->code, pc);
    enum family maker = family_of(map_string(map, call ? call->callee : 0));
    enum family taker = family_of(map_string(map, pass->step.instruction->callee));
    bool differ = maker && taker && maker != taker;
    for (uint32_t i = 0; differ && i < map_count(map, MAP_FUNCTIONS); i++)
        differ = family_of(map_string(map, map->functions[i].name)) < FAMILY_NEW;
    return differ;
}

/* A second `delete` is found where it calls the destructor, before it gets here. */
static bool is_told(const struct pass *pass, const struct object *block)
{
    const struct findings *findings = &pass->recording->findings;
    for (const struct finding *old = findings->list; old < findings->list + findings->count; old++)
        if (old->detail == FOUND_AS_THIS && is_same_object(&old->object, block) &&
            old->kind == FINDING_BAD_FREE)
            return true;
    return false;
}

/* A pointer of unknown origin may be a block that the library made for itself, unless it leads to
 * the stack or into the program's file. */
uint32_t block_to_free(struct pass *pass, const struct argument *pointer)
{
    struct value known = pointer->value;
    recall_freed(pass, &known, pointer->word, true);
    const struct object *object = object_of(pass, &known);
    if (object && is_owned_object(pass, object) && !object_has_ended(pass, object))
        object = NULL; /* its owner may have released it */
    bool is_stale = object && object->kind == OBJECT_BLOCK && object_has_ended(pass, object);
    if (is_stale && is_told(pass, object))
        return NO_OBJECT;
    uint32_t block = is_stale ? NO_OBJECT : block_starting_at(pass, pointer->word);
    bool is_wrong_way = !is_stale && pointer->word && is_mismatched(pass, object);
    if (is_wrong_way || (!block && pointer->word &&
                         (object || is_on_stack(pointer->word) ||
                          map_section_at(&pass->recording->map, pointer->word)))) {
        struct finding finding = finding_about(pass, FINDING_BAD_FREE, &pointer->value, object,
                                               (struct reach){.address = pointer->word});
        finding.object.member = MAP_NONE;
        finding.detail = is_wrong_way ? FOUND_MISMATCHED : FOUND_PLAINLY;
        findings_add(&pass->recording->findings, &finding);
    } else {
        suspect_pointer(pass, &pointer->value, pointer->word - 2 * WORD, 2 * WORD);
    }
    return block;
}

uint32_t heap_allocate(struct pass *pass, word_t address, word_t size, enum byte_state state)
{
    shadow_fill(&pass->memory, address, size, state, pass_stamp(pass));
    if (state == BYTE_SET)
        written_note(pass->recording, address, MIN(size, BLOCK_NOTED), WRITTEN_YES,
                     pass_stamp(pass));
    uint32_t block = block_add(pass, address, size);
    if (block)
        blocks_add(pass->recording, block - FIRST_OBJECT);
    blocks_fill(pass->recording, pass->step.number, state == BYTE_SET ? size : 0);
    return block;
}

/* What is unset loses the read that first fetched it: the next read of the copy is the first. */
void library_copies(struct pass *pass, word_t to, word_t from, word_t size)
{
    bool is_backward = to - from < size;
    for (word_t done = 0, count; done < size; done += count) {
        word_t edge = to + (is_backward ? size - done : done);
        count = edge % WORD || size - done < WORD ? 1 : WORD;
        word_t at = is_backward ? size - done - count : done;
        struct value value;
        shadow_load(&pass->memory, from + at, (unsigned)count, &value);
        value.made = value.unset ? 0 : value.made;
        if (at < BLOCK_NOTED &&
            (value.unset || shadow_span(&pass->memory, to + at, count, true) < count))
            for (word_t i = 0; i < count; i++)
                written_note(pass->recording, to + at + i, 1,
                             value.unset >> i & 1 ? WRITTEN_NO : WRITTEN_YES, pass_stamp(pass));
        shadow_store(&pass->memory, to + at, (unsigned)count, &value);
    }
}

/* A block that stays where it is goes on, and so do the pointers to it. */
uint32_t heap_resize(struct pass *pass, uint32_t old, word_t address, word_t size)
{
    struct object *block = object_at(pass, old);
    word_t kept = MIN(block->size, size);
    if (block->address == address) {
        shadow_fill(&pass->memory, address + kept, block->size - kept, BYTE_SET, 0);
        shadow_fill(&pass->memory, address + kept, size - kept, BYTE_UNSET, 0);
        written_note(pass->recording, address + kept, MIN(size - kept, BLOCK_NOTED), WRITTEN_NO,
                     pass_stamp(pass));
        block->size = size;
        block->born = pass->step.number;
        blocks_resize(pass->recording, old - FIRST_OBJECT);
        return old;
    }
    uint32_t moved = heap_allocate(pass, address, size, BYTE_UNSET);
    library_copies(pass, address, block->address, kept);
    blocks_fill(pass->recording, pass->step.number, kept);
    block_end(pass, old);
    return moved;
}

/* Without a block, or with a size of 0, it makes a new one and leaves the old one alone. At the end
 * of the input, some versions still write a NUL. */
void heap_follow_line(struct pass *pass, const struct argument *line, const struct argument *room,
                      word_t length)
{
    const struct history *history = &pass->recording->history;
    word_t old_address = history_word(history, pass->step.number, line->word);
    word_t old_size = history_word(history, pass->step.number, room->word);
    word_t size = history_word(history, pass_stamp(pass), room->word);
    struct argument text = {.word = history_word(history, pass_stamp(pass), line->word)};
    if (text.word && (text.word != old_address || size != old_size)) {
        struct value pointer = unknown_value(pass_stamp(pass));
        uint32_t old = block_starting_at(pass, old_address);
        if (!old_address || !old_size)
            pointer.object = heap_allocate(pass, text.word, size, BYTE_UNSET);
        else if (old)
            pointer.object = heap_resize(pass, old, text.word, size);
        library_writes(pass, room, WORD);
        library_writes(pass, line, WORD);
        shadow_store(&pass->memory, line->word, WORD, &pointer);
    }
    shadow_load(&pass->memory, line->word, WORD, &text.value);
    library_writes_some(pass, &text, length + 1, MAX(length + 1, 1));
    blocks_fill(pass->recording, pass->step.number, length + 1);
}
