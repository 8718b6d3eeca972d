#include "lib/check/convention/interruptions.h"

struct interruption {
    uint32_t call;
    struct state state;
    struct value registers[OPERAND_CONSTANT];
    uint32_t written_registers;
};

/* The innermost call's. For want of that, with `may_reuse`, one whose call has ended. */
static struct interruption *find_interruption(const struct pass *pass, bool may_reuse)
{
    struct interruption *spare = NULL;
    for (uint32_t i = 0; i < pass->interruptions.count; i++) {
        struct interruption *kept = LIST_AT(&pass->interruptions, struct interruption, i);
        if (kept->call == pass->top->index)
            return kept;
        if (may_reuse && (kept->call == NO_CALL ||
                          recording_call(pass->recording, kept->call)->end <= pass->step.number))
            spare = kept;
    }
    return spare;
}

void follow_interruption(struct pass *pass)
{
    struct interruption *kept = find_interruption(pass, true);
    if (!kept)
        kept = LIST_ADD(&pass->interruptions, struct interruption, &pass->recording->arena);
    if (!kept)
        return;
    *kept = (struct interruption){
        .call = pass->top->index,
        .state = pass->step.before,
        .written_registers = pass->written_registers,
    };
    memcpy(kept->registers, pass->registers, sizeof kept->registers);
}

/* A handler may have changed the saved registers, and then nothing is known of them. */
void follow_resumption(struct pass *pass)
{
    struct interruption *kept = find_interruption(pass, false);
    if (!kept)
        return;
    kept->call = NO_CALL;
    if (memcmp(kept->state.fields, pass->step.after.state.fields, sizeof kept->state.fields) != 0)
        return;
    memcpy(pass->registers, kept->registers, sizeof kept->registers);
    pass->written_registers = kept->written_registers;
}
