#include "kernel/process/call.h"

#include "kernel/drivers/input.h"
#include "kernel/process/space.h"

void call_check_stop(const struct call *call)
{
    if (input_take_stop())
        process_stop(call->frame, ENDED_BY_TIMEOUT);
}

bool call_read_numbers(int64_t *numbers, uintptr_t address, size_t count, unsigned size)
{
    for (size_t i = 0; i < count; i++) {
        numbers[i] = 0;
        if (!process_read(&numbers[i], address + i * size, size))
            return false;
        if (size == 4)
            numbers[i] = (int32_t)numbers[i];
    }
    return true;
}

/* x86 keeps a number's low bytes first, so a narrower number is the start of a wider one. */
bool call_write_numbers(uintptr_t address, const int64_t *numbers, size_t count, unsigned size)
{
    for (size_t i = 0; i < count; i++)
        if (!space_write(address + i * size, &numbers[i], size))
            return false;
    return true;
}
