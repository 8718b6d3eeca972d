/* The descriptor tables, the syscall instruction and the paging mode of x86-64. */
#include "kernel/cpu/arch.h"

#include "kernel/cpu/cpu.h"
#include "kernel/cpu/segments.h"

/* A gate may name an entry of the interrupt stack table, and then always starts on that stack. */
enum { STACK_UNCHANGED, STACK_FOR_STEP, STACK_FOR_NMI, STACK_FOR_DOUBLE_FAULT };

/* The task state segment, which in long mode holds nothing but stack pointers. */
struct tss {
    uint32_t reserved;
    uint64_t kernel_sp, other_rings[2];
    uint64_t stacks[8]; /* the first is reserved */
    uint16_t more_reserved[5];
    uint16_t port_bitmap; /* an offset past the end: ring 3 may use no port */
} __attribute__((packed));
_Static_assert(offsetof(struct tss, kernel_sp) == 4 && sizeof(struct tss) == 104 &&
                   offsetof(struct tss, stacks[STACK_FOR_STEP]) == 36,
               "see entry.S");

static _Alignas(16) char nmi_stack[256], double_fault_stack[4 * PAGE_SIZE];

_Alignas(128) struct tss tss = {
    .stacks[STACK_FOR_NMI] = (uintptr_t)(nmi_stack + sizeof nmi_stack),
    .stacks[STACK_FOR_DOUBLE_FAULT] = (uintptr_t)(double_fault_stack + sizeof double_fault_stack),
    .port_bitmap = sizeof tss,
};

static uint64_t idt[256][2];

void arch_init(void)
{
    gdt_set(SELECTOR_TSS, (uint32_t)(uintptr_t)&tss, sizeof tss - 1, SEGMENT_TSS);
    gdt[SELECTOR_TSS / 8 + 1] = (uintptr_t)&tss >> 32;
    gdt_load(SEGMENT_64_BIT); /* %cs is right already: the entry code's GDT has the same entry */

    write_msr(MSR_EFER, EFER_LONG_MODE | EFER_LONG_MODE_ACTIVE | EFER_SYSCALL |
                            (cpu_has_nx(NULL) ? EFER_NX : 0));
    write_msr(MSR_SYSCALL_CS, (uint64_t)SELECTOR_KERNEL_CODE << 32);
    write_msr(MSR_SYSCALL_MASK,
              FLAG_TRAP | FLAG_INTERRUPT | FLAG_DIRECTION | FLAG_NESTED_TASK | FLAG_ALIGN_CHECK);
}

void arch_set_gate(unsigned vector, const void *stub, unsigned ring)
{
    static const uint8_t stacks[COUNT_OF(idt)] = {
        [EXCEPTION_DEBUG] = STACK_FOR_STEP,
        [EXCEPTION_NMI] = STACK_FOR_NMI,
        [EXCEPTION_DOUBLE_FAULT] = STACK_FOR_DOUBLE_FAULT,
    };
    uintptr_t address = (uintptr_t)stub;
    unsigned bits = SEGMENT_INTERRUPT_GATE | ring << SEGMENT_RING_SHIFT;
    idt[vector][0] = gate_descriptor(SELECTOR_KERNEL_CODE, (uint32_t)address, bits) |
                     (uint64_t)stacks[vector] << 32;
    idt[vector][1] = address >> 32;
}

void arch_load_idt(void)
{
    struct table_pointer pointer = {sizeof idt - 1, idt};
    __asm__ volatile("lidt %0" : : "m"(pointer) : "memory");
}

void arch_reset_segments(void)
{
    write_register(ds, 0);
    write_register(es, 0);
    write_register(fs, 0);
    write_register(gs, 0);
    write_msr(MSR_FS_BASE, 0);
    write_msr(MSR_GS_BASE, 0);
}

void cpu_set_tls(uintptr_t base)
{
    write_msr(MSR_FS_BASE, base);
}

void arch_complete_frame(struct trap_frame *frame)
{
    frame->general[REG_SP] = frame->sp;
}

struct paging_format arch_paging_format(void)
{
    return (struct paging_format){4, 9};
}

void arch_start_paging(uint32_t *root)
{
    write_register(cr3, physical_address(root));
}
