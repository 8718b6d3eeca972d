#include "lib/base/machine.h"

const char *register_name(unsigned number)
{
    static const char *const narrow[] = {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"};
    static const char *const names[] = {
        "rax",   "rcx",   "rdx",   "rbx",   "rsp",   "rbp",  "rsi",  "rdi",  "r8",
        "r9",    "r10",   "r11",   "r12",   "r13",   "r14",  "r15",  "xmm0", "xmm1",
        "xmm2",  "xmm3",  "xmm4",  "xmm5",  "xmm6",  "xmm7", "xmm8", "xmm9", "xmm10",
        "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "st0"};

    return WORD == 4 && number < COUNT_OF(narrow) ? narrow[number] : names[number];
}
