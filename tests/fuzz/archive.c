/* Whatever is found in an archive lies inside it, even if the archive is damaged. */
#include "lib/format/archive.h"
#include "lib/base/machine.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes archive = {data, size};
    archive_check(archive);
    struct program program;
    for (unsigned index = 0; archive_program(archive, index, &program); index++) {
        struct bytes parts[] = {program.elf,       program.map,
                                program.arguments, program.input,
                                program.at,        archive_find(archive, "libraries/libc.so.6")};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (parts[i].data)
                expect_inside(archive, parts[i].data, parts[i].size);
    }
    return 0;
}
