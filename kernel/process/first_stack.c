/* The stack that a Linux program starts with, from high addresses down:
 *
 *           the strings of the environment and the arguments
 *           16 random bytes, from which the C library makes the stack canary
 *           the auxiliary vector: pairs of a key and a value, for the dynamic loader
 *           envp[], ended by NULL
 *           argv[], ended by NULL
 *   sp ->   argc, at a multiple of 16 */
#include "kernel/process/first_stack.h"

#include "kernel/process/linux.h"
#include "kernel/process/pages.h"
#include "kernel/process/random.h"
#include "kernel/process/space.h"

#define MAX_ARGUMENT_BYTES (128u << 10)
#define RANDOM_BYTES       16

enum {
    AT_NULL = 0,
    AT_PHDR = 3,
    AT_PHENT = 4,
    AT_PHNUM = 5,
    AT_PAGESZ = 6,
    AT_BASE = 7,
    AT_ENTRY = 9,
    AT_UID = 11,
    AT_EUID = 12,
    AT_GID = 13,
    AT_EGID = 14,
    AT_CLKTCK = 17,
    AT_SECURE = 23,
    AT_RANDOM = 25,
    AT_EXECFN = 31,
};

static uintptr_t push(uintptr_t *sp, const void *bytes, size_t size)
{
    *sp -= size;
    space_write(*sp, bytes, size);
    return *sp;
}

static void push_word(uintptr_t *sp, uintptr_t word)
{
    push(sp, &word, WORD);
}

static size_t count_strings(struct bytes strings)
{
    size_t count = 0;
    for (size_t i = 0; i < strings.size; i++)
        count += strings.data[i] == '\0';
    return count;
}

/* Pushes NULL, then a pointer to each of the `strings` that were copied to `address`. */
static void push_pointers(uintptr_t *sp, struct bytes strings, uintptr_t address)
{
    push_word(sp, 0);
    for (size_t i = strings.size; i-- > 0;)
        if (i == 0 || strings.data[i - 1] == '\0')
            push_word(sp, address + i);
}

static uintptr_t fill_stack(const struct image *image, struct bytes arguments,
                            struct bytes variables)
{
    uint8_t random[RANDOM_BYTES];
    random_fill(random, sizeof random);

    uintptr_t sp = STACK_TOP - WORD;
    uintptr_t variables_at = push(&sp, variables.data, variables.size);
    uintptr_t arguments_at = push(&sp, arguments.data, arguments.size);
    uintptr_t random_at = push(&sp, random, sizeof random);
    const uintptr_t auxiliary[][2] = {
        {AT_PHDR, image->headers},
        {AT_PHENT, image->header_size},
        {AT_PHNUM, image->header_count},
        {AT_PAGESZ, PAGE_SIZE},
        {AT_BASE, image->loader_base},
        {AT_ENTRY, image->entry},
        {AT_UID, USER_ID},
        {AT_EUID, USER_ID},
        {AT_GID, USER_ID},
        {AT_EGID, USER_ID},
        {AT_CLKTCK, TICKS_PER_SECOND},
        {AT_SECURE, false},
        {AT_RANDOM, random_at},
        {AT_EXECFN, arguments_at},
        {AT_NULL, 0},
    };

    size_t argc = count_strings(arguments);
    size_t size = WORD * (1 + argc + 1 + count_strings(variables) + 1) + sizeof auxiliary;
    sp = align_down(sp - size, STACK_ALIGNMENT) + size;
    push(&sp, auxiliary, sizeof auxiliary);
    push_pointers(&sp, variables, variables_at);
    push_pointers(&sp, arguments, arguments_at);
    push_word(&sp, argc);
    return sp;
}

const char *load_stack(struct image *image, struct bytes arguments, struct bytes variables)
{
    if (arguments.size == 0 || arguments.data[arguments.size - 1] != '\0')
        return "its arguments are missing from the boot archive, or damaged";
    if (arguments.size + variables.size > MAX_ARGUMENT_BYTES)
        return "its arguments and environment take more than 128 KiB";

    space_map((struct region){
        .start = STACK_LIMIT,
        .end = STACK_TOP,
        .access = PAGE_READ | PAGE_WRITE | (image->executable_stack ? PAGE_EXECUTE : 0),
        .name = "the stack",
    });
    image->sp = fill_stack(image, arguments, variables);
    return pages_ran_out() ? "it does not fit in this machine's memory" : NULL;
}
