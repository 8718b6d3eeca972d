/* The kernel from start to end. boot/i386.S or boot/x86_64.S has turned paging on and given it a
 * stack. docs/boot.md is a guide to reading this file and those that it calls. */
#include "kernel/base/memory.h"
#include "kernel/base/multiboot.h"
#include "kernel/checkup.h"
#include "kernel/cpu/arch.h"
#include "kernel/cpu/cpu.h"
#include "kernel/cpu/paging.h"
#include "kernel/cpu/segments.h"
#include "kernel/drivers/console.h"
#include "kernel/drivers/host.h"
#include "kernel/drivers/input.h"
#include "kernel/drivers/irq.h"
#include "kernel/drivers/screen.h"
#include "kernel/intro.h"
#include "kernel/player/player.h"
#include "kernel/trap/fault.h"
#include "kernel/trap/trap.h"

_Noreturn void kernel_main(uint32_t multiboot_address);

static struct boot_info boot;
static struct options options;

/* The options say where messages go, so a bad one can be reported only afterwards. */
static void start_console(void)
{
    TEXT(error, 512);
    bool understood = options_parse(&options, boot.command_line, error);
    host_init(&options);
    if (!console_init(&options))
        host_fail("the option virtio needs a virtio-serial-pci device, and there is none");
    input_init(&options);
    if (boot.command_line_cut)
        host_fail("the kernel's command line is longer than 1023 bytes");
    if (!understood)
        host_fail("%s", error->string);
}

static struct bytes open_module(void)
{
    size_t size = (size_t)(boot.module.end - boot.module.start);
    struct bytes archive = {paging_map_physical(boot.module.start, size), size};
    if (!archive.data)
        host_fail("the boot archive is too large for the memory that the kernel can reach");
    memory_keep();
    return archive;
}

void kernel_main(uint32_t multiboot_address)
{
    cpu_init();        /* the control registers */
    segments_init();   /* the GDT, and the segment registers */
    task_state_init(); /* the TSS: which stack a trap from ring 3 gets */
    trap_init();       /* the IDT: where each exception and interrupt leads */

    multiboot_read(&boot, multiboot_address); /* what the boot loader found */
    memory_init(&boot);                       /* which pages are free */
    paging_init(boot.framebuffer);            /* each section's rights; the stack's guard page */

    irq_init();         /* the interrupt controllers */
    screen_init(&boot); /* VGA text, or a framebuffer */
    start_console();    /* the options, the serial port and the keyboards */

    if (options.check_pc)
        host_exit(checkup_run(&boot, open_module(), &options));
    if (options.view == VIEW_LOG && options.show != SHOW_SUMMARY && !options.no_intro)
        intro_show(&options); /* segments, sections, and the first EBP walk */
    if (options.fault)
        fault_on_purpose();
    if (options.rehearse)
        boot.module = host_shared_memory();
    if (boot.module.end)
        host_exit(play_archive(open_module(), &options)); /* the programs */
    intro_show_next_steps();
    host_exit(0);
}
