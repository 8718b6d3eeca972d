#include "kernel/intro.h"

#include "kernel/base/layout.h"
#include "kernel/cpu/segments.h"
#include "kernel/cpu/x86.h"
#include "kernel/drivers/console.h"
#include "kernel/drivers/input.h"
#include "kernel/drivers/screen.h"
#include "kernel/intro_calls.h"
#include "kernel/trap/backtrace.h"

/* One variable for each data section. They are read through volatile pointers, or the compiler
 * would print what it remembers and not what memory holds. */
static const int constant = 7;
static int initialised = 42;
static int zeroed;

static void show_users_of(unsigned selector)
{
    uint16_t task;
    __asm__("str %0" : "=r"(task));
    const struct {
        const char *name;
        uint16_t value;
    } registers[] = {
        {"cs", read_register(cs)},
        {"ss", read_register(ss)},
        {"ds", read_register(ds)},
        {"es", read_register(es)},
        {"tr", task},
    };
    const char *separator = "  <- ";
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        if (registers[i].value / 8 == selector / 8) {
            print("%s%s", separator, registers[i].name);
            separator = ", ";
        }
    }
}

static void show_segments(void)
{
    print("Segments, read back from the GDT\n");
    print("  selector  %-*s  limit     ring  kind\n", ADDRESS_DIGITS, "base");
    for (struct segment segment = {0}; segment_next(&segment);) {
        print("  %04x      %0*zx  %08x  %u     %s", segment.selector, ADDRESS_DIGITS, segment.base,
              segment.limit, segment.ring, segment.kind);
        show_users_of(segment.selector);
        print("\n");
    }
}

static void show_range(const char *name, const char *start, const char *end, uintptr_t sample)
{
    print("  %-7s %0*zx %0*zx  %0*zx ", name, ADDRESS_DIGITS, (uintptr_t)start, ADDRESS_DIGITS,
          (uintptr_t)end, ADDRESS_DIGITS, sample);
}

static void show_data(const char *section, const char *start, const char *end, const char *name,
                      const volatile int *variable)
{
    show_range(section, start, end, (uintptr_t)variable);
    print("%s = %d\n", name, *variable);
}

static void show_memory(void)
{
    int local = 5;
    print("Sections, and the %zu KiB stack inside .bss\n",
          (size_t)(kernel_stack_top - kernel_stack_limit) / 1024);
    print("          %-*s %-*s  for example\n", ADDRESS_DIGITS, "from", ADDRESS_DIGITS, "up to");
    show_data("stack", kernel_stack_limit, kernel_stack_top, "local", &local);
    show_data(".bss", bss_start, bss_end, "zeroed", &zeroed);
    show_data(".data", data_start, data_end, "initialised", &initialised);
    show_data(".rodata", rodata_start, rodata_end, "constant", &constant);
    show_range(".text", text_start, text_end, (uintptr_t)intro_show);
    print("intro_show()\n");
}

static void show_pc(enum firmware firmware)
{
    static const char *const names[] = {
        [FIRMWARE_UNKNOWN] = "unnamed firmware",
        [FIRMWARE_BIOS] = "BIOS",
        [FIRMWARE_UEFI_32] = "32-bit UEFI",
        [FIRMWARE_UEFI_64] = "64-bit UEFI",
    };
    print("PC: %s, ", names[firmware]);
    screen_describe(console);
    print(", ");
    input_describe(console);
}

void intro_show(const struct options *options)
{
    print("framewalk " VERSION ", " ARCH_NAME ": the kernel looks at itself\n\n");
    show_segments();
    print("\n");
    show_memory();
    print("\n%s chain of the kernel's own stack\n", WORD == 4 ? "EBP" : "RBP");
    intro_show_calls();
    print("\n");
    if (!options->host) {
        show_pc(options->firmware);
        print("\n");
    }
}

void intro_show_next_steps(void)
{
    print("No programs came with this boot. To see the frames of one:\n"
          "  framewalk run whacky     a built-in lab; framewalk list names them all\n"
          "  framewalk step mine.c    your own program, an instruction at a time\n");
}
