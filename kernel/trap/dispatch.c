#include "kernel/trap/dispatch.h"

#include "kernel/cpu/arch.h"
#include "kernel/cpu/paging.h"
#include "kernel/drivers/irq.h"
#include "kernel/trap/fault.h"

trap_handler *trap_step_handler = trap_dispatch;
trap_handler *trap_user_handler;

void trap_dispatch(struct trap_frame *frame)
{
    bool from_user = frame->cs & 3;
    if (frame->vector - TRAP_IRQ < IRQ_COUNT) {
        irq_serve(frame->vector - TRAP_IRQ);
    } else if (!from_user) {
        if (frame->vector == EXCEPTION_PAGE_FAULT && paging_supply_lazy(fault_address()))
            return;
        arch_complete_frame(frame);
        fault_report(frame);
    }
    if (from_user)
        trap_user_handler(frame);
}
