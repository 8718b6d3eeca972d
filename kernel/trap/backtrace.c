#include "kernel/trap/backtrace.h"

#include "kernel/base/layout.h"
#include "kernel/drivers/console.h"
#include "kernel/trap/symbols.h"
#include "lib/base/walker.h"

enum { MOST_FRAMES = 12 }; /* so that a fault's registers stay on the screen */

static const struct symbol *symbol_at(uintptr_t address)
{
    if (address < kernel_symbols->address || address >= (uintptr_t)text_end)
        return NULL;
    const struct symbol *symbol = kernel_symbols;
    while (symbol[1].address <= address)
        symbol++;
    return symbol;
}

static void print_place(const struct symbol *symbol, uintptr_t pc)
{
    if (symbol)
        print("%s+%zu", symbol->name, pc - symbol->address);
    else
        print("%0*zx", ADDRESS_DIGITS, pc);
}

void backtrace_print_place(uintptr_t pc)
{
    print_place(symbol_at(pc), pc);
}

static uintptr_t read_word(const void *context, uintptr_t address)
{
    (void)context;
    return *(const uintptr_t *)address;
}

void backtrace_print(uintptr_t pc, uintptr_t frame, argument_printer *print_arguments)
{
    struct walker walker = {.read = read_word,
                            .low = (uintptr_t)kernel_stack_limit,
                            .high = (uintptr_t)kernel_stack_top,
                            .link = frame};
    print("       %-*s  %-*s  function\n", ADDRESS_DIGITS, register_name(REG_BP), ADDRESS_DIGITS,
          "return");
    const struct symbol *symbol = symbol_at(pc);
    unsigned count = 0;
    for (; walker_next(&walker); count++) {
        if (count >= MOST_FRAMES)
            continue;
        print("  #%-2u  %0*zx  %0*zx  ", count, ADDRESS_DIGITS, walker.frame, ADDRESS_DIGITS,
              walker.return_address);
        print_place(symbol, pc);
        if (symbol && print_arguments)
            print_arguments(symbol->address, walker.frame);
        print("\n");
        /* A call may be a function's last instruction, and then it returns into the next one. */
        pc = walker.return_address;
        symbol = symbol_at(pc - 1);
    }
    if (count > MOST_FRAMES) {
        print("  And %u more.", count - MOST_FRAMES);
    } else {
        print("  Reached from ");
        print_place(symbol, pc);
        print(".");
    }
    print(" The next link %s.\n", walk_stop_reason(walker.stop));
}
