/* What a Linux program finds on its stack when it starts. */
#pragma once

#include "lib/base/machine.h"

/* From the stack pointer up. */
enum first_part {
    FIRST_ARGC,             /* at a multiple of 16 */
    FIRST_ARGV,             /* a pointer to each argument, and NULL */
    FIRST_ENVP,             /* the same for the environment */
    FIRST_AUXV,             /* the auxiliary vector: keys and values, for the C library */
    FIRST_GAP,              /* up to 15 bytes */
    FIRST_RANDOM,           /* 16 bytes, from which the C library makes the stack canary */
    FIRST_ARGUMENT_STRINGS, /* each with its NUL */
    FIRST_VARIABLE_STRINGS,
    FIRST_END, /* one word of zeros, up to STACK_TOP */
    FIRST_PARTS,
};

struct first_stack {
    word_t starts[FIRST_PARTS];
};

/* `address` is in the first stack. */
static inline enum first_part first_part_at(const struct first_stack *stack, word_t address)
{
    return FIRST_WHERE(part, FIRST_PARTS, stack->starts[part] > address) - 1;
}

static inline bool is_in_first_stack(const struct first_stack *stack, word_t address)
{
    return address >= stack->starts[FIRST_ARGC] && address < STACK_TOP;
}

/* The keys that this kernel puts in the auxiliary vector. */
#define AUXILIARY_KEYS(KEY)                                                                        \
    KEY(AT_NULL, 0, "the end of the vector")                                                       \
    KEY(AT_PHDR, 3, "the program's headers")                                                       \
    KEY(AT_PHENT, 4, "the size of a header")                                                       \
    KEY(AT_PHNUM, 5, "the number of headers")                                                      \
    KEY(AT_PAGESZ, 6, "the size of a page")                                                        \
    KEY(AT_BASE, 7, "the dynamic loader")                                                          \
    KEY(AT_ENTRY, 9, "the entry point")                                                            \
    KEY(AT_UID, 11, "the user")                                                                    \
    KEY(AT_EUID, 12, "the effective user")                                                         \
    KEY(AT_GID, 13, "the group")                                                                   \
    KEY(AT_EGID, 14, "the effective group")                                                        \
    KEY(AT_CLKTCK, 17, "clock ticks in a second")                                                  \
    KEY(AT_SECURE, 23, "whether it is privileged")                                                 \
    KEY(AT_RANDOM, 25, "for the canary")                                                           \
    KEY(AT_EXECFN, 31, "the program's name")

#define AUXILIARY_NUMBER(name, number, meaning) name = (number),
enum { AUXILIARY_KEYS(AUXILIARY_NUMBER) };
