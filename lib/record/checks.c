#include "lib/record/checks.h"

#include "lib/record/variables.h"

/* A finding about the current step and one call's frame. */
static struct finding finding_for(const struct recorder *recorder, enum finding_kind kind,
                                  const struct live_call *live)
{
    return (struct finding){
        .kind = kind,
        .step = recorder_current_step(recorder),
        .pc = recorder->recording.states.latest.pc,
        .call = live ? live->index : NO_CALL,
        .function = live ? live->call->function : MAP_NONE,
        .reg = REG_NONE,
        .size = WORD,
    };
}

static void check_word(struct recorder *recorder, struct finding finding, word_t low, word_t high)
{
    struct recording *recording = &recorder->recording;
    if (finding.address + WORD <= low || finding.address >= high ||
        finding.address < recording->states.latest.general[REG_SP] ||
        !history_read(&recording->history, finding.step, finding.address, &finding.expected, WORD))
        return;
    finding.actual = *(const loose_word *)finding.address;
    if (finding.actual != finding.expected)
        findings_add(&recording->findings, &finding);
}

static void check_frame(struct recorder *recorder, const struct live_call *live, word_t low,
                        word_t high)
{
    const struct call *call = live->call;
    if (high <= live->lowest_save)
        return;
    for (uint32_t index = call->saves; index != NO_SAVE;) {
        const struct save *save = recording_save(&recorder->recording, index);
        index = save->older;
        if (save->end != NO_STEP || save->first > recorder_current_step(recorder))
            continue;
        bool is_canary = save->reg == SAVED_CANARY;
        struct finding finding = finding_for(
            recorder, is_canary ? FINDING_CANARY_OVERWRITTEN : FINDING_SAVED_REGISTER_OVERWRITTEN,
            live);
        finding.reg = save->reg;
        finding.address = call->cfa - save->below_cfa;
        check_word(recorder, finding, low, high);
    }
    if (has_return_address(call)) {
        struct finding finding = finding_for(recorder, FINDING_RETURN_ADDRESS_OVERWRITTEN, live);
        finding.address = call->cfa - WORD;
        check_word(recorder, finding, low, high);
    }
}

SELDOM void check_overwrites(struct recorder *recorder, word_t low, word_t high)
{
    for (int32_t level = calls_level_of(recorder, low); level >= 0; level--) {
        const struct live_call *live = live_call_at(recorder, (uint32_t)level);
        check_frame(recorder, live, low, high);
        if (live->call->cfa >= high)
            break;
    }
}

void check_below_stack_pointer(struct recorder *recorder, const struct map_access *access,
                               word_t address)
{
    word_t sp = recorder->recording.states.latest.general[REG_SP];
    if (!is_on_stack(sp))
        return;
    if (sp - address <= RED_ZONE) {
        struct call *call = recorder->top->call;
        call->red_zone = (uint8_t)MAX(call->red_zone, sp - address);
        call->red_zone_from = MIN(call->red_zone_from, recorder_stamp(recorder));
    } else if (recorder->is_strict) {
        struct finding finding = finding_for(recorder, FINDING_DEAD_FRAME_ACCESS, recorder->top);
        finding.address = address;
        finding.size = access->size;
        finding.is_write = access->flags & ACCESS_WRITE;
        findings_add(&recorder->recording.findings, &finding);
    }
}

void forget_written(struct recorder *recorder, word_t low, word_t high)
{
    if (!is_on_stack(low) || !is_on_stack(high) || low >= high)
        return;
    uint8_t *first = (uint8_t *)written_bits(recorder, low);
    uint8_t *last = (uint8_t *)written_bits(recorder, high);
    for (; last - first >= (ptrdiff_t)WORD; first += WORD)
        *(loose_word *)first = 0;
    *(loose_word *)first &= WORD_MAX << (8 * (last - first) + high % 8);
}

/* Finds the named scalar that holds these bytes, if nothing can have written any of its own. */
static bool find_unwritten_scalar(const struct recorder *recorder, const struct live_call *owner,
                                  word_t address, uint32_t size, struct extent *extent)
{
    const struct recording *recording = &recorder->recording;
    uint32_t step = recorder_current_step(recorder);
    if (!(call_flags(recording, owner->call) & FUNCTION_HAS_DEBUG_INFO))
        return false;
    struct activation activation;
    activation_at(&activation, recording, owner->call, owner == recorder->top ? step : owner->step);
    const struct map_variable *variable = variable_at(&activation, address, extent);
    return variable && !(variable->flags & (VARIABLE_PARAMETER | VARIABLE_ARTIFICIAL)) &&
           extent->is_whole && is_scalar(&recording->map.types[variable->type]) &&
           address + size <= extent->address + extent->size &&
           history_stamp(&recording->history, step, extent->address, extent->size) <=
               variables_birth(recording, owner->call) &&
           !library_may_have_written(&activation, &recording->states.latest, extent->address,
                                     extent->size);
}

SELDOM void check_unwritten_read(struct recorder *recorder, word_t address, uint32_t size)
{
    int32_t level = calls_level_of(recorder, address);
    const struct live_call *owner = level < 0 ? NULL : live_call_at(recorder, (uint32_t)level);
    struct extent extent;
    if (!owner || !find_unwritten_scalar(recorder, owner, address, size, &extent)) {
        *written_bits(recorder, address) |= written_mask(address, size);
        return;
    }
    struct finding finding = finding_for(recorder, FINDING_UNINITIALIZED_READ, owner);
    finding.address = extent.address;
    finding.size = extent.size;
    findings_add(&recorder->recording.findings, &finding);
}

/* A caller that relies on its callees to keep a register is not to blame when one does not. */
static void excuse_caller(struct recorder *recorder, unsigned reg, word_t was, word_t is)
{
    for (uint32_t level = recorder->live.count - 1; level-- > 0;) {
        struct live_call *caller = live_call_at(recorder, level);
        word_t *entry = &caller->entry[entry_index(reg)];
        if (caller->saved >> reg & 1 || *entry != was)
            return;
        *entry = is;
    }
}

static SELDOM void report_not_restored(struct recorder *recorder, unsigned reg, word_t expected,
                                       word_t actual)
{
    const struct live_call *top = recorder->top;
    if (call_flags(&recorder->recording, top->call) & FUNCTION_IS_THUNK || !recorder->is_strict)
        return;
    struct finding finding = finding_for(recorder, FINDING_REGISTER_NOT_RESTORED, top);
    finding.reg = reg;
    finding.expected = expected;
    finding.actual = actual;
    findings_add(&recorder->recording.findings, &finding);
    excuse_caller(recorder, reg, expected, actual);
}

static SELDOM bool report_unbalanced(struct recorder *recorder, word_t pc)
{
    struct recording *recording = &recorder->recording;
    const struct call *call = recorder->top->call;
    struct finding finding = finding_for(recorder, FINDING_STACK_UNBALANCED, recorder->top);
    finding.expected = call->cfa - WORD;
    finding.actual = finding.address = recording->states.latest.general[REG_SP];
    if (recorder->is_strict)
        findings_add(&recording->findings, &finding);
    return pc == history_word(&recording->history, call->first, finding.expected);
}

bool check_return(struct recorder *recorder, const word_t *general, word_t pc)
{
    const struct live_call *top = recorder->top;
    if (!has_return_address(top->call))
        return false;
    if (recorder->recording.states.latest.general[REG_SP] != top->call->cfa - WORD)
        return report_unbalanced(recorder, pc);

    const word_t *entry = top->entry;
#pragma GCC unroll 16
    for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
        if (CALLEE_SAVED >> reg & 1 && general[reg] != *entry++)
            report_not_restored(recorder, reg, entry[-1], general[reg]);
    return true;
}

void check_alignment(struct recorder *recorder, word_t sp)
{
    if ((sp + WORD) % STACK_ALIGNMENT == 0)
        return;
    struct finding finding = finding_for(recorder, FINDING_STACK_MISALIGNED, recorder->top);
    finding.address = finding.actual = sp + WORD;
    findings_add(&recorder->recording.findings, &finding);
}

static enum finding_kind fault_kind(const struct recording *recording)
{
    const struct outcome *outcome = &recording->outcome;
    if (outcome->exception != EXCEPTION_PAGE_FAULT)
        return FINDING_FAULT;
    if (outcome->access == FAULT_EXECUTE)
        return is_on_stack(outcome->address) ? FINDING_STACK_NOT_EXECUTABLE : FINDING_FAULT;
    bool in_guard = STACK_LIMIT - 1 - outcome->address < STACK_GUARD;
    bool sp_is_there = outcome->address + PAGE_SIZE >= recording->final_sp &&
                       recording->final_sp >= STACK_LIMIT - STACK_GUARD;
    return in_guard && sp_is_there ? FINDING_STACK_OVERFLOW : FINDING_FAULT;
}

void check_fault(struct recorder *recorder)
{
    struct recording *recording = &recorder->recording;
    struct finding finding = {
        .kind = fault_kind(recording),
        .step = NO_STEP,
        .pc = recording->final_pc,
        .call = NO_CALL,
        .function = MAP_NONE,
        .reg = REG_NONE,
        .address = recording->outcome.address,
    };
    if (!recording->cut && recording->steps) {
        struct state state = states_get(&recording->states, recording->steps - 1);
        finding.step = recording->steps - 1;
        finding.pc = state.pc;
        finding.call = (uint32_t)state.call;
    }
    findings_add(&recording->findings, &finding);
}
