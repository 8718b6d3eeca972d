/* What the fuzzers share. Each one feeds a reader, and then uses the result as the kernel would,
 * so that the sanitizers see any promise that the reader failed to check. */
#pragma once

#include "lib/base/bytes.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void expect_inside(struct bytes whole, const void *part, uint64_t size)
{
    size_t offset = (uintptr_t)part - (uintptr_t)whole.data;
    assert(offset <= whole.size && size <= whole.size - offset);
}
