/* The ELF reader, on files laid out with the C library's own structs. */
#include "lib/base/machine.h"
#include "lib/format/elf.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include <elf.h>

#if WORD_BITS == 32
typedef Elf32_Ehdr file_header;
typedef Elf32_Phdr program_header;
enum { CLASS = ELFCLASS32, OTHER_CLASS = ELFCLASS64, MACHINE = EM_386 };
#else
typedef Elf64_Ehdr file_header;
typedef Elf64_Phdr program_header;
enum { CLASS = ELFCLASS64, OTHER_CLASS = ELFCLASS32, MACHINE = EM_X86_64 };
#endif

static struct elf elf;

static struct file {
    file_header header;
    program_header code, data, loader, stack;
    char name[0x100];
} file;

static const struct file sample = {
    .header = {.e_ident = {ELFMAG0, 'E', 'L', 'F', CLASS, ELFDATA2LSB},
               .e_type = ET_EXEC,
               .e_machine = MACHINE,
               .e_entry = 0x400123,
               .e_phoff = sizeof(file_header),
               .e_phentsize = sizeof(program_header),
               .e_phnum = 4},
    .code = {PT_LOAD, .p_flags = PF_R | PF_X, .p_vaddr = 0x400000, .p_filesz = 0x100,
             .p_memsz = 0x100},
    .data = {PT_LOAD, .p_flags = PF_R | PF_W, .p_offset = 0x100, .p_vaddr = 0x401100,
             .p_filesz = 0x10, .p_memsz = 0x2000},
    .loader = {PT_INTERP, .p_offset = offsetof(struct file, name), .p_filesz = 7},
    .stack = {PT_GNU_STACK, .p_flags = PF_R | PF_W},
    .name = "/ld.so",
};

static const char *read_file(void)
{
    return elf_read(&elf, (struct bytes){(const uint8_t *)&file, sizeof file});
}

static void every_field_is_read(void **state)
{
    (void)state;
    file = sample;
    assert_null(read_file());
    assert_false(elf.position_independent);
    assert_int_equal(elf.entry, 0x400123);
    assert_int_equal(elf.low, 0x400000);
    assert_int_equal(elf.high, 0x404000);
    assert_int_equal(elf.headers, 0x400000 + sizeof file.header);
    assert_int_equal(elf.header_count, 4);
    assert_string_equal(elf.interpreter, "/ld.so");
    assert_int_equal(elf.stack, ELF_STACK_DATA);
    assert_int_equal(elf.segment_count, 2);
    assert_int_equal(elf.segments[0].flags, ELF_READ | ELF_EXECUTE);
    assert_int_equal(elf.segments[1].flags, ELF_READ | ELF_WRITE);
    assert_int_equal(elf.segments[1].address, 0x401100);
    assert_int_equal(elf.segments[1].size, 0x2000);
    assert_int_equal(elf.segments[1].offset, 0x100);
    assert_int_equal(elf.segments[1].file_size, 0x10);
}

static void stack_and_link_kinds_are_told(void **state)
{
    (void)state;
    file = sample;
    file.header.e_type = ET_DYN;
    file.stack.p_flags |= PF_X;
    assert_null(read_file());
    assert_true(elf.position_independent);
    assert_int_equal(elf.stack, ELF_STACK_EXECUTABLE);

    file.header.e_phnum = 2;
    assert_null(read_file());
    assert_int_equal(elf.stack, ELF_STACK_UNSTATED);
    assert_null(elf.interpreter);
}

#define EXPECT_ERROR(field, value, error)                                                          \
    file = sample;                                                                                 \
    file.field = (value);                                                                          \
    assert_string_equal(read_file(), error)

static void each_damage_has_its_message(void **state)
{
    (void)state;
    EXPECT_ERROR(header.e_ident[1], 'X', "it is not an ELF file");
    EXPECT_ERROR(header.e_machine, EM_AARCH64, "it is not an " ARCH_NAME " program");
    EXPECT_ERROR(header.e_ident[EI_CLASS], OTHER_CLASS, "it is not an " ARCH_NAME " program");
    EXPECT_ERROR(header.e_type, ET_REL, "it is an ELF file, but not a linked program");
    EXPECT_ERROR(header.e_phentsize, 8, "its program headers have the wrong size");
    EXPECT_ERROR(header.e_phoff, WORD_MAX, "its program headers are cut short");
    EXPECT_ERROR(header.e_phnum, 0, "it has nothing to load");
    EXPECT_ERROR(header.e_entry, 0x404000, "its entry point is outside its segments");
    EXPECT_ERROR(data.p_memsz, 1, "a segment has more bytes in the file than in memory");
    EXPECT_ERROR(data.p_offset, WORD_MAX - 4, "a segment is cut short");
    EXPECT_ERROR(data.p_vaddr, 0x401101, "a segment is not aligned with its place in the file");
    EXPECT_ERROR(data.p_memsz, WORD_MAX, "a segment lies outside the address space");
    EXPECT_ERROR(loader.p_filesz, 6, "the name of its dynamic loader is damaged");
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    file = sample;
    for (size_t size = 1; size < offsetof(struct file, name) + sizeof "/ld.so"; size++) {
        uint8_t *copy = memcpy(malloc(size), &file, size);
        assert_non_null(elf_read(&elf, (struct bytes){copy, size}));
        free(copy);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_is_read),
        cmocka_unit_test(stack_and_link_kinds_are_told),
        cmocka_unit_test(each_damage_has_its_message),
        cmocka_unit_test(every_truncation_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
