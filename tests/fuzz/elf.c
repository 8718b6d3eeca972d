/* Whatever the ELF reader accepts can be loaded without another check. */
#include "lib/format/elf.h"
#include "lib/base/machine.h"
#include "tests/fuzz/fuzz.h"

static void use(const struct elf *elf)
{
    assert(elf->low < elf->high && elf->low % PAGE_SIZE == 0 && elf->high % PAGE_SIZE == 0);
    assert(elf->entry >= elf->low && elf->entry < elf->high);
    if (elf->interpreter)
        expect_inside(elf->file, elf->interpreter, strlen(elf->interpreter) + 1);
    for (unsigned i = 0; i < elf->segment_count; i++) {
        const struct elf_segment *segment = &elf->segments[i];
        expect_inside(elf->file, elf->file.data + segment->offset, segment->file_size);
        assert(segment->size > 0 && segment->file_size <= segment->size);
        assert(segment->address >= elf->low && segment->address < elf->high);
        assert(segment->size <= elf->high - segment->address);
        assert(!segment->file_size || segment->offset % PAGE_SIZE == segment->address % PAGE_SIZE);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct elf elf;
    if (!elf_read(&elf, (struct bytes){data, size}))
        use(&elf);
    return 0;
}
