/* A handler that the compiler writes whole, for an exception with an error code. */
#include "../pc.h"

static volatile uintptr_t last_code;

__attribute__((interrupt)) static void on_fault(volatile uintptr_t *frame, uintptr_t code)
{
    last_code = code;
    frame[0] += 2;
}

void kernel_main(void)
{
    set_gate(13, (void (*)(void))on_fault, 0);
    __asm__ volatile("mov %0, %%fs" : : "a"(120) : "memory");
    say_number(last_code);
}
