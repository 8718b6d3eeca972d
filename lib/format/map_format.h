/* A map: everything about one program that needs DWARF or a disassembler, worked out on the host
 * and laid out flat, so that the kernel only looks things up.
 *
 * The file is a header followed by tables. It has the same layout for both word sizes. It travels
 * with the kernel that reads it and is never stored by itself.
 *
 *   - A "place" is a run-time address minus the header's `base`.
 *   - A string is an offset into the string table; 0 is the empty string.
 *   - An index names a row of another table, or is MAP_NONE where that is allowed.
 *   - Registers are numbered as in registers.h.
 *   - "Own" code is what the user wrote, plus PC thunks. The PLT, start-up files and statically
 *     linked libraries are not own: a call into them is folded into one step. */
#pragma once

#include "lib/base/registers.h"

#include <stdbool.h>
#include <stdint.h>

#define MAP_MAGIC "fwalkmap"
#define MAP_NONE  UINT32_MAX

/* Where a position-independent program is loaded: where Linux puts it with randomisation off. */
#define PIE_BASE_32 0x56555000u
#define PIE_BASE_64 0x555555554000ull

enum map_table {
    MAP_STRINGS, /* bytes; the first and the last are NUL */
    MAP_FILES,
    MAP_LINES, /* strings: source lines without their line ends, tabs expanded */
    MAP_SECTIONS,
    MAP_FUNCTIONS,
    MAP_INSTRUCTIONS,
    MAP_SYMBOLS,
    MAP_SCOPES,
    MAP_VARIABLES,
    MAP_LOCATIONS,
    MAP_GLOBALS,
    MAP_TYPES,
    MAP_MEMBERS,
    MAP_FACTS,
    MAP_THREAD_LOCALS,
    MAP_TABLE_COUNT,
};

/* `count` rows starting at `first`: a row index, or in the header a file offset (a multiple of 8)
 */
struct map_span {
    uint32_t first, count;
};

enum map_start {
    START_AT_MAIN,           /* `start` is main */
    START_AT_ENTRY,          /* there is no main: `start` is the entry point, which nobody called */
    START_AT_FIRST_ARGUMENT, /* stripped: `start` is the CALL of __libc_start_main in _start */
};

enum {
    /* Own code could not be told from the C library's (a stripped static program), so the rules
     * that hand-written library code bends are not checked. */
    MAP_INCLUDES_LIBRARY = 1 << 0,
    MAP_OF_KERNEL = 1 << 4, /* a Multiboot kernel, which has a whole PC to itself */
};

struct map_header {
    char magic[8];
    uint64_t base; /* run-time address of the program's lowest page */
    uint32_t word; /* 4 or 8 */
    uint16_t flags, start_kind;
    uint32_t start;
    uint32_t ignored;  /* bit n: the user wants no finding of kind n */
    uint32_t name;     /* "whacky", "mine.c" */
    uint32_t options;  /* those that tell this build from others: "-m32 -O0"; may be empty */
    uint32_t question; /* a lab's question, on one line; else empty */
    uint32_t advice;   /* what to look for, as one paragraph on one line; else empty */
    uint32_t inlining; /* which functions were inlined or removed, in sentences; else empty */
    uint32_t
        constructor; /* the place of the first own one, which runs before main; else MAP_NONE */
    struct map_span tables[MAP_TABLE_COUNT];
};

struct map_file {
    uint32_t name;         /* without folders */
    uint32_t folder;       /* what the user typed before the name: "src/"; may be empty */
    struct map_span lines; /* line 1 first; empty where the source could not be read */
};

enum { SECTION_WRITABLE = 1 << 0, SECTION_EXECUTABLE = 1 << 1, SECTION_IN_FILE = 1 << 2 };

/* Every section that is loaded, by place. Thread-local sections are left out. */
struct map_section {
    uint32_t name, place, size, flags;
    uint32_t physical; /* where a boot loader puts it, if the program is a kernel */
};

enum {
    FUNCTION_HAS_DEBUG_INFO = 1 << 0, /* its parameters and locals are known: not assembly */
    FUNCTION_HAS_CFI = 1 << 1,
    FUNCTION_IS_THUNK = 1 << 2, /* __x86.get_pc_thunk.*, by name or by its two instructions */
    FUNCTION_VARIADIC = 1 << 3,
    FUNCTION_REALIGNS = 1 << 4,  /* keeps its CFA in a register while it rounds the stack down */
    FUNCTION_MS_ABI = 1 << 5,    /* owns 32 bytes of shadow space above its return address */
    FUNCTION_OPTIMIZED = 1 << 6, /* compiled with anything but -O0 */
    FUNCTION_RETURNS_IN_MEMORY = 1 << 7, /* through a hidden first argument */
    FUNCTION_HANDWRITTEN = 1 << 8,       /* in assembly, and so held to every rule of the ABI */
    FUNCTION_WEAKENED =
        1 << 9, /* its own source had it optimised, or left without debug information */
    FUNCTION_IN_CPP = 1 << 10,
    FUNCTION_FOREIGN = 1 << 11,     /* in neither C nor C++, as its debug information says */
    FUNCTION_PASSES_ON = 1 << 12,   /* a thunk of C++'s, which only leads to another function */
    FUNCTION_IMPLICIT = 1 << 16,    /* the compiler's own copy constructor or operator= */
    FUNCTION_MAY_RUN_OFF = 1 << 17, /* some way through it ends without `return` and a value */
};

/* Unoptimised C or C++ with debug information keeps each variable in one place, and computes with
 * nothing that the source does not. */
static inline bool is_plain_code(uint32_t flags)
{
    return (flags & (FUNCTION_HAS_DEBUG_INFO | FUNCTION_OPTIMIZED | FUNCTION_FOREIGN)) ==
           FUNCTION_HAS_DEBUG_INFO;
}

/* Assembly needs none: it has no variables, and is held to rules of its own. */
static inline bool lacks_debug_info(uint32_t flags)
{
    return !(flags & (FUNCTION_HAS_DEBUG_INFO | FUNCTION_HANDWRITTEN | FUNCTION_IS_THUNK));
}

/* An own function, by place. A part split off as "name.cold" belongs to the function itself. */
struct map_function {
    uint32_t name; /* as in the source ("bar", "List::add"); "fn_8049156" where it has none */
    uint32_t place;
    uint32_t flags;
    uint32_t saved;    /* bit n: somewhere in it, its CFI says that general register n is saved */
    uint32_t result;   /* type; MAP_NONE for void or unknown */
    uint32_t parent;   /* the function that it is nested in (GNU C), or MAP_NONE */
    uint32_t prologue; /* how many of its instructions are marked INSTRUCTION_PROLOGUE */
    struct map_span variables; /* parameters first, in order; those of inlined calls included */
    struct map_span scopes;
    /* This many variables at the end are in the order of their addresses, highest first. Each has
     * one location, which holds in the whole function, and overlaps no other of them. */
    uint32_t sorted;
    /* The registers in which it leaves its result, low part first; for one in memory, that of the
     * address. REG_NONE where unused, and for both if the optimiser may have dropped it. */
    uint16_t result_in[2];
};

enum map_operation {
    OPERATION_OTHER,
    OPERATION_CALL, /* near; a `call next` that only fetches the pc is a push */
    OPERATION_RETURN,
    OPERATION_JUMP,
    OPERATION_BRANCH,   /* conditional: jcc, loop, jecxz */
    OPERATION_PUSH,     /* pushf included */
    OPERATION_POP,      /* popf included */
    OPERATION_PUSH_ALL, /* pusha */
    OPERATION_POP_ALL,
    OPERATION_ENTER,
    OPERATION_LEAVE,
    OPERATION_MOVE,         /* any plain copy: mov, movzx, movsx, movss, movs, stos, fld, fstp */
    OPERATION_LOAD_ADDRESS, /* lea */
    OPERATION_ADD,          /* inc included */
    OPERATION_SUBTRACT,     /* dec included */
    OPERATION_AND,
    OPERATION_COMPARE, /* cmp, test, comiss, fcomi and their like */
    OPERATION_SYSTEM_CALL,
    OPERATION_INTERRUPT,        /* in a kernel: int, int3, into */
    OPERATION_INTERRUPT_RETURN, /* in a kernel: iret */
    OPERATION_NOTHING,          /* nop in any form, endbr */
};

enum {
    /* `accesses` does not cover all that it may write (enter, fxsave, bts, masked stores,
     * %fs and %gs operands, 16-bit addressing, a load of %ss, system calls): memory is compared. */
    INSTRUCTION_OPAQUE = 1 << 0,
    INSTRUCTION_FLOATING = 1 << 1, /* may change an x87, MMX or SSE register */
    INSTRUCTION_REPEATS = 1 << 2,  /* has a rep prefix: does nothing when the count is 0 */
    /* Builds the frame: saves a register, sets the frame pointer, realigns, or makes the room for
     * locals (but not for a call's arguments). */
    INSTRUCTION_PROLOGUE = 1 << 3,
    /* The last of those: after it, the registers that `anchored` locations use are set. */
    INSTRUCTION_ENDS_PROLOGUE = 1 << 4,
    INSTRUCTION_STORES_CANARY = 1 << 5, /* stores the value fetched from %gs:0x14 or %fs:0x28 */
    /* May put a stack address somewhere other than in the stack or frame pointer: lea, or a mov
     * or push whose source is the stack pointer. */
    INSTRUCTION_TAKES_ADDRESS = 1 << 6,
    /* Stores an argument register that no parameter names, for va_arg to find (x86-64). */
    INSTRUCTION_KEEPS_UNNAMED = 1 << 7,
    INSTRUCTION_PUSHES_FLAGS = 1 << 8,
    INSTRUCTION_ISOLATES_BIT = 1 << 9,      /* blsi */
    INSTRUCTION_TRIGONOMETRIC = 1 << 10,    /* fsin, fcos, fsincos, fptan */
    INSTRUCTION_BEGINS_STATEMENT = 1 << 11, /* one whose facts count from a pointer */
    INSTRUCTION_SUBSTITUTE = 1 << 12,       /* GCC has chosen its callee: puts for printf */
    INSTRUCTION_RETURNS_LOCAL = 1 << 13,    /* its line returns a local's address, says GCC */
    INSTRUCTION_BEFORE_RESULT = 1 << 14,    /* every way on from it returns a value */
    INSTRUCTION_NARROW = 1 << 15,           /* 32-bit code, with which an x86-64 kernel begins */
};

enum {
    ACCESS_READ = 1 << 0, /* not set where the old value cannot matter: and $0, or $-1 */
    ACCESS_WRITE = 1 << 1,
    ACCESS_IMPLIED = 1 << 2,  /* the stack operand of push, pop, call, ret or leave */
    ACCESS_RELATIVE = 1 << 3, /* was rip-relative: `displacement` is a place */
    ACCESS_FLOAT = 1 << 4,    /* one floating-point number */
    ACCESS_THREAD = 1 << 7,   /* counts from the thread pointer */
};

/* A memory operand: base + index * scale + displacement, from the registers BEFORE the instruction
 * runs, so a 32-bit push writes at esp - 4. The operand of lea is listed with neither READ nor
 * WRITE. One through %fs or %gs is not counted, but waits in the second place as ACCESS_THREAD. */
struct map_access {
    int32_t displacement;
    uint8_t base, index; /* general registers, or REG_NONE */
    uint8_t scale;
    uint8_t flags;
    uint32_t size; /* 1 to 16 bytes; anything larger makes the instruction opaque instead */
    uint32_t fact; /* 1 more than the row of what it reaches, or 0 */
};

/* What an instruction does to values, as far as lib/check/ follows them. */
enum map_transfer_kind {
    TRANSFER_UNKNOWN,  /* what it writes is set, and may have come from anywhere */
    TRANSFER_COPY,     /* to = from, widened if `to` is larger */
    TRANSFER_EXCHANGE, /* of to and from */
    TRANSFER_ADDRESS,  /* to = the address of the first access: lea */
    TRANSFER_ADD,      /* to += from */
    TRANSFER_SUBTRACT,
    TRANSFER_SCALE,    /* to = from * constant: imul */
    TRANSFER_SHIFT_UP, /* to <<= constant */
    TRANSFER_MASK,     /* and, or and other shifts, with which bit-fields are moved in and out */
    TRANSFER_DIVIDE,   /* to = other / from */
    TRANSFER_COMPUTE,  /* to, if there is one, and the flags are worked out of from and other */
};

/* An operand is a register, or one of these. */
enum { OPERAND_NONE = REG_NONE, OPERAND_ST1, OPERAND_CONSTANT, OPERAND_ACCESS /* and the next */ };

struct map_operand {
    uint8_t place, size;
};

struct map_transfer {
    uint32_t changes; /* bit n: it writes general or SSE register n as well, in some unknown way */
    int32_t constant;
    struct map_operand to, from, other;
    uint8_t kind;
    uint8_t keeps_index; /* 1 more than the register that holds a fact's index before it, or 0 */
    uint32_t fact;       /* 1 more than the row of what `to` becomes the address of, or 0 */
};

/* An own instruction, by place. */
enum { HIGH_BYTE = 0x81 };

struct map_instruction {
    uint32_t place;
    uint8_t length;
    uint8_t operation;
    uint16_t flags;
    uint8_t access_count;
    /* The register operands, if any, widened (al is REG_AX). `source` is what a push, mov or add
     * reads; `target` is what a pop, mov, lea or add writes. Otherwise REG_NONE. */
    uint8_t source, target;
    uint8_t target_size; /* of the part that it names: 1 for al, HIGH_BYTE for ah */
    struct map_access accesses[2];
    struct map_transfer transfer;
    uint32_t function;
    uint32_t file, line; /* MAP_NONE and 0 where unknown */
    uint16_t column;     /* in bytes from 1, as in the file; 0 where unknown */
    uint16_t caret;      /* the same in the map's copy of the line */
    uint32_t att, intel; /* objdump's text with run-time addresses, single spaces, no comment */
    uint32_t callee;     /* for a call or jump out of own code, the name if known: "printf" */
    uint32_t extension;  /* its instruction set, if not every x86-64 has that: "AVX-512" */

    /* For a CALL whose file declares other parameters than the function has, those: "int, char". */
    uint32_t declared;
    /* For a recursive CALL in assembly. Bit n: register n is neither an argument nor a result, so
     * whatever reads it afterwards wants the value that it had before. */
    uint32_t kept;
};

/* Code that is not own and has a name, by place: "printf@plt", "_start", a static libc's. */
struct map_symbol {
    uint32_t name, place, size;
    /* The rest is of C++'s library, where own code calls it. */
    uint32_t
        container; /* for a method of a vector, a string or an owner, that type; else MAP_NONE */
    /* A letter for each of its first arguments: T is `this`, R a reference, W one that may be left
     * alone, s a C string, v a std::string_view, and z the size that delete is told. Of a list, a
     * map or a set, I is an iterator's `this`, and E the iterator that is erased. */
    uint32_t arguments;
};

/* One address range of a block or an inlined call. A block with several ranges has several rows.
 * A function's rows are in tree order, and so are its blocks' numbers: what encloses comes before
 * what is enclosed. */
struct map_scope {
    uint32_t low, high; /* places; `high` is not included */
    uint32_t block;     /* the same number in every row of one block; never 0 */
    uint32_t inlined;   /* the inlined function's name; empty for a plain block */
};

enum map_where {
    WHERE_NOWHERE,
    WHERE_CFA,      /* in memory at the CFA + offset */
    WHERE_BASED,    /* in memory at register + offset */
    WHERE_ANCHORED, /* the same, with the register's value at the end of the prologue */
    WHERE_REGISTER, /* in the register itself */
    WHERE_CONSTANT, /* optimised down to the value `offset` */
};

#define MAP_DIMENSIONS 4u /* of a VLA whose size can be worked out */

/* Where a variable, or a piece of it, is while the pc is in [low, high). */
struct map_location {
    uint32_t low, high; /* places; 0 and MAP_NONE for the whole function */
    uint8_t where;
    uint8_t reg;
    uint8_t indirect;  /* that memory or register holds a pointer: add `then` to it (a VLA) */
    uint8_t dimension; /* of a `bound`: 0 for the outermost */
    int32_t offset, then;
    uint32_t piece_offset, piece_size; /* the bytes of the variable that it holds; 0, 0 for all */
};

enum {
    VARIABLE_PARAMETER = 1 << 0,  /* of the function itself, not of an inlined call */
    VARIABLE_ARTIFICIAL = 1 << 1, /* the compiler's own, such as a VLA's bound */
};

/* A parameter or an automatic variable. One that a nested function captures is listed in its
 * parent, at its true location inside the parent's frame, and not in the nested function. Without
 * debug information, each argument register that a function reads is a parameter, "argument". */
struct map_variable {
    uint32_t name, type;
    uint32_t flags;
    uint32_t block; /* of its scope; 0 for the whole function */
    struct map_span locations;
    /* Parameters: how the caller passed it, valid at the function's first instruction. Each row is
     * WHERE_CFA or WHERE_REGISTER; a value passed in two registers has two pieces. A hidden result
     * pointer is listed as a first parameter named "(result)". */
    struct map_span incoming;
    /* A VLA: the counts that its type lacks. Each is what a row holds, plus the row's `then`. */
    struct map_span bound;
    uint32_t line;          /* of its declaration, in its function's file; 0 where unknown */
    uint16_t column, caret; /* as for an instruction */
    /* Of a VLA with rows, or a pointer to such rows: 1 more than the location of a row's count. */
    uint32_t row_count;
};

/* A variable with a fixed address that the user defined, by place. The place of a thread-local one
 * is how far it lies below each thread's pointer. */
struct map_global {
    uint32_t name, place, size;
    uint32_t type;     /* MAP_NONE without debug information */
    uint32_t function; /* for a static local, its function; else MAP_NONE */
    uint8_t has_label; /* a label or a linker symbol, such as `bss_start`, has the same address */
    uint8_t has_alias; /* more than one has */
    /* The most bytes that an instruction reaches by this name alone, and that one reads; or 0. */
    uint8_t widest, widest_read;
};

enum map_kind {
    TYPE_OPAQUE, /* void, a function, an incomplete type, or anything else shown as bytes */
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_CHAR, /* char and signed char */
    TYPE_UNSIGNED_CHAR,
    TYPE_BOOL,
    TYPE_FLOAT,   /* 4 or 8 bytes, or the x87's format in 12 or 16 */
    TYPE_POINTER, /* or a reference */
    TYPE_ENUM,
    TYPE_ARRAY, /* int a[2][3] is an array of arrays */
    TYPE_STRUCT,
    TYPE_UNION,
};

/* All but the last two are of a class in C++. */
enum {
    TYPE_NONTRIVIAL = 1 << 0, /* copying or ending it runs code, so calls pass it by address */
    TYPE_OF_LIBRARY = 1 << 1, /* opaque, whatever members it has */
    TYPE_IS_STRING = 1 << 2,  /* libstdc++'s: the address of its text, then the length */
    TYPE_IS_VECTOR = 1 << 3,  /* the same: the start and end of its elements, the end of its room */
    TYPE_IS_OWNER = 1 << 5,   /* a std::unique_ptr that deletes one object: its address */
    TYPE_LACKS_COPYING = 1 << 6,   /* its author wrote no constructor that copies or moves it */
    TYPE_LACKS_ASSIGNING = 1 << 7, /* nor such an operator= */
    TYPE_HAS_PRIVATE = 1 << 8,     /* fields */
    TYPE_IS_TEXT = 1 << 4,         /* plain char, unlike signed char and int8_t */
    TYPE_BY_COLUMNS = 1 << 14,     /* Fortran's array: its first index is the innermost */
    TYPE_IS_SIMD = 1 << 15,        /* an array that the compiler keeps in one vector register */
};

/* A typedef or a qualified type is a copy of what it stands for, spelled differently. A variable
 * is declared as before + name + after: "int (*" "p" ")(int)", "char " "buffer" "[8]". */
struct map_type {
    uint16_t kind, flags;
    uint32_t size; /* 0 for a VLA or an incomplete type */
    uint32_t before, after;
    uint32_t element;        /* of an array, a pointer, a vector or an owner; else MAP_NONE */
    struct map_span members; /* of a struct, union or enum; those that it inherits come first */
    int32_t first;           /* an array's lowest index */
};

struct map_member {
    int64_t value; /* an enumerator's value, or a field's offset in bits; -1 for a virtual base */
    uint32_t name;
    uint32_t type;  /* MAP_NONE for an enumerator */
    uint32_t bits;  /* a bit-field's width; else 0 */
    uint32_t whole; /* for an array of a fact that is a struct's first member, that struct's size */
};

enum map_root { ROOT_POINTER, ROOT_FRAME, ROOT_IMAGE, ROOT_LITERAL };

/* An array that is a member of a struct, or a row of a larger array: then its member has no name.
 * It starts `offset` bytes from the fact's root, plus `stride` times an index. */
struct map_array {
    uint32_t member;      /* or MAP_NONE */
    uint32_t is_backward; /* those bytes count from the address itself, and not from the root */
    int32_t offset, stride;
    uint32_t index; /* the instruction that keeps it, unless the stride is 0 */
    int32_t bound;  /* a VLA's row: where its highest index is, from the frame pointer; else 0 */
};

#define MAP_ARRAYS 3u

/* What the compiler says that an address was made for. For `s[i].name[j]`, the root is the variable
 * `s`, and its array is `name`. */
struct map_fact {
    uint32_t root;
    /* Where the variable or string literal starts: from the frame pointer, or as a place. Where the
     * root is a pointer, the size of the struct that it points to. */
    int32_t start;
    uint32_t size;                       /* of a literal */
    struct map_array arrays[MAP_ARRAYS]; /* the outermost on the way, and the innermost two */
};

static const uint8_t map_row_sizes[MAP_TABLE_COUNT] = {
    [MAP_STRINGS] = 1,
    [MAP_FILES] = sizeof(struct map_file),
    [MAP_LINES] = sizeof(uint32_t),
    [MAP_SECTIONS] = sizeof(struct map_section),
    [MAP_FUNCTIONS] = sizeof(struct map_function),
    [MAP_INSTRUCTIONS] = sizeof(struct map_instruction),
    [MAP_SYMBOLS] = sizeof(struct map_symbol),
    [MAP_SCOPES] = sizeof(struct map_scope),
    [MAP_VARIABLES] = sizeof(struct map_variable),
    [MAP_LOCATIONS] = sizeof(struct map_location),
    [MAP_GLOBALS] = sizeof(struct map_global),
    [MAP_TYPES] = sizeof(struct map_type),
    [MAP_MEMBERS] = sizeof(struct map_member),
    [MAP_FACTS] = sizeof(struct map_fact),
    [MAP_THREAD_LOCALS] = sizeof(struct map_global),
};

_Static_assert(sizeof(struct map_instruction) == 104, "both word sizes read one layout");
_Static_assert(sizeof(struct map_header) == 176, "both word sizes read one layout");
_Static_assert(sizeof(struct map_member) == 24, "both word sizes read one layout");
