#include "lib/check/access.h"

#include "lib/check/convention.h"
#include "lib/record/variables.h"

/* One bit for each byte of the stack. A set bit says that reading the byte is no finding; a clear
 * bit only says that the history must be asked. Bits are cleared as stack memory is reserved, so
 * they need no initial value. */
static uint8_t *written;

static loose_u32 *written_bits(word_t address)
{
    return (loose_u32 *)(written + (address - STACK_LIMIT) / 8);
}

static uint32_t written_mask(word_t address, uint32_t size)
{
    return ((1u << size) - 1) << address % 8;
}

static void forget_written(word_t low, word_t high)
{
    if (!is_on_stack(low) || !is_on_stack(high) || low >= high)
        return;
    uint8_t *first = (uint8_t *)written_bits(low), *last = (uint8_t *)written_bits(high);
    memset(first, 0, (size_t)(last - first));
    *last &= 0xff << high % 8;
}

bool accesses_begin(struct pass *pass)
{
    word_t sp = pass->step.after.state.general[REG_SP];
    written = arena_take(&pass->recording->arena, STACK_SIZE / 8 + sizeof(uint32_t));
    if (written)
        forget_written(sp - RED_ZONE, STACK_TOP - 1);
    return written;
}

/* Finds the named scalar that holds these bytes, if nothing can have written any of its own. */
static bool find_unwritten_scalar(const struct pass *pass, const struct live_frame *owner,
                                  word_t address, uint32_t size, struct extent *extent)
{
    const struct recording *recording = pass->recording;
    if (!(call_flags(recording, owner->call) & FUNCTION_HAS_DEBUG_INFO))
        return false;
    struct call so_far = *owner->call;
    so_far.taken = owner->taken;
    so_far.body = so_far.body <= pass->step.number ? so_far.body : NO_STEP;
    struct activation activation;
    activation_at(&activation, recording, &so_far, owner->step);
    const struct map_variable *variable = variable_at(&activation, address, extent);
    return variable && !(variable->flags & (VARIABLE_PARAMETER | VARIABLE_ARTIFICIAL)) &&
           extent->is_whole && is_scalar(&recording->map.types[variable->type]) &&
           address + size <= extent->address + extent->size &&
           history_stamp(&recording->history, pass->step.number, extent->address, extent->size) <=
               variables_birth(recording, &so_far) &&
           !library_may_have_written(&activation, &pass->step.before, extent->address,
                                     extent->size);
}

static void check_unwritten_read(struct pass *pass, word_t address, uint32_t size)
{
    int32_t level = level_of(pass, address);
    const struct live_frame *owner = level < 0 ? NULL : live_frame_at(pass, (uint32_t)level);
    struct extent extent;
    if (!owner || !find_unwritten_scalar(pass, owner, address, size, &extent)) {
        *written_bits(address) |= written_mask(address, size);
        return;
    }
    struct finding finding = finding_for(pass, FINDING_UNINITIALIZED_READ, owner);
    finding.address = extent.address;
    finding.size = extent.size;
    findings_add(&pass->recording->findings, &finding);
}

static void check_access(struct pass *pass, const struct map_access *access, word_t address)
{
    word_t sp = pass->step.before.general[REG_SP];
    if (address + RED_ZONE < sp && is_on_stack(sp) && pass->stack == 0 &&
        is_strict(pass->recording)) {
        struct finding finding = finding_for(pass, FINDING_DEAD_FRAME_ACCESS, pass->top);
        finding.address = address;
        finding.size = access->size;
        finding.is_write = access->flags & ACCESS_WRITE;
        findings_add(&pass->recording->findings, &finding);
    }
    if (access->flags & ACCESS_READ &&
        !(*written_bits(address) & written_mask(address, access->size)))
        check_unwritten_read(pass, address, access->size);
    if (access->flags & ACCESS_WRITE && address + access->size > pass->top->lowest_save)
        check_overwrites(pass, address, address + access->size);
}

void check_accesses(struct pass *pass)
{
    const struct step *step = &pass->step;
    const struct map_instruction *instruction = step->instruction;
    for (unsigned i = 0; i < operand_count(instruction, step->before.general); i++) {
        const struct map_access *access = &instruction->accesses[i];
        word_t address = access_address(&pass->recording->map, access, &step->before);
        if (!is_on_stack(address))
            continue;
        if (is_explicit(access))
            check_access(pass, access, address);
        if (access->flags & ACCESS_WRITE)
            *written_bits(address) |= written_mask(address, access->size);
    }

    /* A push writes all that it reserves, unless it is only there to make room. A CALL hands the
     * red zone to a new function. */
    word_t before = step->before.general[REG_SP], after = step->left->general[REG_SP];
    bool is_written = instruction->operation == OPERATION_PUSH
                          ? !(instruction->flags & INSTRUCTION_ENDS_PROLOGUE)
                          : instruction->operation == OPERATION_CALL && RED_ZONE == 0;
    if (after < before && !is_written)
        forget_written(after - RED_ZONE, before);
}
