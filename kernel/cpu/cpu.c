/* The processor's set-up. Firmware leaves the control registers in any state, so they are written
 * whole. AVX stays off until a program uses it, by when the C library has chosen to do without. */
#include "kernel/cpu/cpu.h"

#include "kernel/cpu/x86.h"

#include <cpuid.h>

/* The reset value, except that memory type 1, which ENTRY_COMBINE picks, is write-combining. */
#define PAT_WITH_COMBINING 0x0007040600070106ull

enum { X87_DEFAULT_CONTROL = 0x37f, SSE_DEFAULT_CONTROL = 0x1f80, SSE_OLDEST_MASK = 0xffbf };
enum { STATE_X87 = 1 << 0, STATE_SSE = 1 << 1, STATE_AVX = 1 << 2 }; /* as xsave numbers them */

/* The %edx of a CPUID leaf; 0 if the CPU has no such leaf. */
static uint32_t cpu_features(uint32_t leaf)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) ? edx : 0;
}

bool cpu_has_nx(const char **why)
{
    const char *lack = NULL;
    if (!(cpu_features(CPUID_FEATURES) & HAS_PAE))
        lack = "this CPU has no PAE, whose page tables hold the NX bit";
    else if (!(cpu_features(CPUID_EXTENDED_FEATURES) & HAS_NX))
        lack = "this CPU has no NX bit, or the firmware has switched it off";
    if (lack && why)
        *why = lack;
    return !lack;
}

bool cpu_wants_pae(void)
{
    return cpu_has_nx(NULL) || cpu_features(CPUID_EXTENDED_FEATURES) & HAS_LONG_MODE;
}

/* A CPU from before 2001 knows only its maker's name. */
void cpu_describe(struct text *text)
{
    enum { CPUID_NAME = 0x80000002, NAME_LEAVES = 3 };
    unsigned name[4 * NAME_LEAVES + 1] = {0}, signature = 0, unused;
    __get_cpuid(0, &unused, &name[0], &name[2], &name[1]);
    __get_cpuid(CPUID_FEATURES, &signature, &unused, &unused, &unused);
    for (unsigned i = 0, *part = name; i < NAME_LEAVES; i++, part += 4)
        __get_cpuid(CPUID_NAME + i, part, part + 1, part + 2, part + 3);
    const char *start = (const char *)name;
    while (*start == ' ')
        start++;
    text_printf(text, "CPU: %s, model %x, %s NX\n", start, signature,
                cpu_has_nx(NULL) ? "with" : "no");
}

void cpu_init(void)
{
    uint32_t features = cpu_features(CPUID_FEATURES);
    uintptr_t paging = read_register(cr4); /* as the entry code wrote it */
    write_register(cr4, paging | CR4_FXSAVE | (features & HAS_SSE ? CR4_SSE_EXCEPTION : 0));
    if (features & HAS_SYSENTER)
        write_msr(MSR_SYSENTER_CS, 0);
    if (features & HAS_PAT)
        write_msr(MSR_PAT, PAT_WITH_COMBINING);
    uint64_t extensions = (WORD == 8 ? EFER_LONG_MODE | EFER_LONG_MODE_ACTIVE | EFER_SYSCALL : 0) |
                          (cpu_has_nx(NULL) ? EFER_NX : 0);
    if (extensions)
        write_msr(MSR_EFER, extensions);
}

bool cpu_start_avx(void)
{
    unsigned eax, ebx, ecx, edx;
    if (read_register(cr4) & CR4_XSAVE || !__get_cpuid(CPUID_FEATURES, &eax, &ebx, &ecx, &edx) ||
        !(ecx & bit_XSAVE) || !(ecx & bit_AVX))
        return false;
    write_register(cr4, read_register(cr4) | CR4_XSAVE);
    __asm__ volatile("xsetbv" : : "c"(0), "a"(STATE_X87 | STATE_SSE | STATE_AVX), "d"(0));
    __asm__ volatile("vzeroupper");
    return true;
}

void cpu_stop_avx(void)
{
    write_register(cr4, read_register(cr4) & ~(uintptr_t)CR4_XSAVE);
}

#if __SIZEOF_POINTER__ == 4
#define FOR_EACH_YMM(line) ".irp n, 0,1,2,3,4,5,6,7\n" line "\n.endr"
#else
#define FOR_EACH_YMM(line) ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" line "\n.endr"
#endif

void cpu_save_avx(struct avx_image *image)
{
    *image = (struct avx_image){0};
    if (read_register(cr4) & CR4_XSAVE)
        __asm__ volatile(FOR_EACH_YMM("vextractf128 $1, %%ymm\\n, 16 * \\n(%0)")
                         :
                         : "r"(image)
                         : "memory");
}

void cpu_load_avx(const struct avx_image *image)
{
    if (read_register(cr4) & CR4_XSAVE)
        __asm__ volatile(FOR_EACH_YMM("vinsertf128 $1, 16 * \\n(%0), %%ymm\\n, %%ymm\\n")
                         :
                         : "r"(image)
                         : "memory");
}

void cpu_allow_rdtsc(bool allow)
{
    uintptr_t others = read_register(cr4) & ~(uintptr_t)CR4_NO_RDTSC;
    write_register(cr4, allow ? others : others | CR4_NO_RDTSC);
}

_Static_assert(sizeof(struct fpu_image) == 512, "fxsave writes 512 bytes");

void cpu_save_fpu(struct fpu_image *image)
{
    __asm__ volatile("fxsave %0" : "=m"(*image));
}

void cpu_load_fpu(const struct fpu_image *image)
{
    __asm__ volatile("fxrstor %0" : : "m"(*image));
}

void cpu_load_foreign_fpu(struct fpu_image *image)
{
    static struct fpu_image own;
    cpu_save_fpu(&own);
    image->sse_control &= own.sse_control_mask | SSE_OLDEST_MASK;
    cpu_load_fpu(image);
}

/* fnsave also empties the registers. */
void cpu_save_x87(x87_image *image)
{
    __asm__ volatile("fnsave %0; frstor %0" : "=m"(*image));
}

/* An error that is pending would be raised at frstor. */
void cpu_load_x87(x87_image *image)
{
    __asm__ volatile("fninit; frstor %0" : : "m"(*image));
}

void cpu_reset_fpu(void)
{
    static const struct fpu_image fresh = {.control = X87_DEFAULT_CONTROL,
                                           .sse_control = SSE_DEFAULT_CONTROL};
    cpu_load_fpu(&fresh);
}
