/* Any command line gives options that are in range, and an error that is one line of plain text. */
#include "lib/format/options.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *line = strndup((const char *)data, size);
    struct options options;
    TEXT(error, 200);
    bool good = options_parse(&options, line, error);
    free(line);

    assert(good == (error->length == 0));
    for (size_t i = 0; i < error->length; i++)
        assert((uint8_t)error->string[i] >= ' ');
    assert(options.view <= VIEW_STEPPER && options.show <= SHOW_SUMMARY);
    assert(options.error_exitcode <= UINT8_MAX);
    assert(memchr(options.lab, '\0', sizeof options.lab));
    return 0;
}
