#include "lib/explain/finding.h"

#include "lib/explain/fault.h"
#include "lib/explain/names.h"
#include "lib/explain/narration.h"

#define CULPRIT_RANGE 100000u /* steps to look back for the instruction that changed a register */

static void explain_overwrite(const struct account *account)
{
    const struct finding *finding = account->finding;
    struct text *text = account->text;
    add_culprit(account, true);
    text_printf(text, " overwrote %s's ", account->owner);
    if (finding->kind == FINDING_SAVED_REGISTER_OVERWRITTEN)
        text_printf(text, "saved %s", register_name(finding->reg));
    else
        text_add(text, finding->kind == FINDING_CANARY_OVERWRITTEN ? "canary" : "return address");
    text_printf(text, " at 0x%" PRIxWORD " with ", finding->address);
    add_suspect_word(text, finding->actual);
    text_printf(text, ". It was 0x%" PRIxWORD, finding->expected);
    TEXT(name, 200);
    if (finding->kind == FINDING_RETURN_ADDRESS_OVERWRITTEN &&
        add_code_name(name, account->recording, finding->expected, true))
        text_printf(text, " (%s)", name->string);
    text_add_char(text, '.');
}

/* The last step before the finding that changed its register; NO_STEP if none is near. */
static uint32_t last_change(const struct account *account)
{
    const struct finding *finding = account->finding;
    uint32_t first = recording_call(account->recording, finding->call)->first;
    if (finding->step - first > CULPRIT_RANGE)
        first = finding->step - CULPRIT_RANGE;
    struct state_reader reader;
    states_seek(&reader, &account->recording->states, first);
    uint32_t change = NO_STEP;
    while (reader.index < finding->step) {
        word_t before = reader.state.general[finding->reg];
        states_next(&reader);
        change = reader.state.general[finding->reg] != before ? reader.index - 1 : change;
    }
    return change;
}

static void explain_not_restored(const struct account *account)
{
    const struct finding *finding = account->finding;
    const char *name = register_name(finding->reg);
    add_culprit(account, false);
    text_printf(account->text, " returns with %s = ", name);
    add_suspect_word(account->text, finding->actual);
    text_printf(account->text, ", but %s must give its caller's 0x%" PRIxWORD " back.",
                account->owner, finding->expected);
    uint32_t change = last_change(account);
    if (change != NO_STEP) {
        text_add(account->text, " It was last changed by ");
        add_instruction_at(account, states_get(&account->recording->states, change).pc);
        text_add_char(account->text, '.');
    }
}

static void explain_unbalanced(const struct account *account)
{
    const struct finding *finding = account->finding;
    struct text *text = account->text;
    bool is_low = finding->actual < finding->expected;
    word_t distance =
        is_low ? finding->expected - finding->actual : finding->actual - finding->expected;
    add_culprit(account, false);
    text_printf(text, " finds %s = 0x%" PRIxWORD ", but %s's return address is at 0x%" PRIxWORD,
                register_name(REG_SP), finding->actual, account->owner, finding->expected);
    if (distance < STACK_SIZE)
        text_printf(text,
                    ": %" PRIuWORD " bytes too many were %s. It takes 0x%" PRIxWORD
                    " as the return address",
                    distance, is_low ? "pushed" : "popped",
                    moment_word(&account->moment, finding->actual));
    text_add_char(text, '.');
}

static void explain_misaligned(const struct account *account)
{
    word_t sp = account->finding->actual;
    add_culprit(account, false);
    text_printf(account->text,
                " enters the library with %s = 0x%" PRIxWORD
                " at the call. The ABI wants a multiple of 16 "
                "there: reserve %" PRIuWORD " more bytes first.",
                register_name(REG_SP), sp, sp % STACK_ALIGNMENT);
}

/* Names the call whose frame last held a dead address, by the variable that was there. */
static void add_former_owner(const struct account *account)
{
    const struct recording *recording = account->recording;
    uint32_t stamp = history_stamp(&recording->history, account->moment.step,
                                   account->finding->address, account->finding->size);
    if (!stamp || step_ran_library(recording, stamp - 1))
        return;
    struct moment then;
    struct frame frame;
    moment_at(&then, recording, stamp);
    if (frame_containing(&frame, &then, account->finding->address) &&
        frame.activation.call->end <= account->moment.step) {
        text_add(account->text, " That was ");
        add_target_name(account->text, &then, account->finding->address);
        text_add(account->text, ", before that call returned.");
    }
}

static void add_accessed_value(const struct account *account)
{
    const struct finding *finding = account->finding;
    struct moment moment;
    moment_at(&moment, account->recording, finding->step + finding->is_write);
    add_operand_value(account->text, &moment,
                      (struct operand){finding->address, finding->size, false});
}

static void explain_dead_access(const struct account *account)
{
    const struct finding *finding = account->finding;
    add_culprit(account, false);
    text_add(account->text, finding->is_write ? " writes " : " reads ");
    add_accessed_value(account);
    text_printf(account->text,
                " at 0x%" PRIxWORD ", %" PRIuWORD " bytes below %s, where no live frame is.",
                finding->address, account->moment.state.general[REG_SP] - finding->address,
                register_name(REG_SP));
    add_former_owner(account);
}

static void explain_uninitialized(const struct account *account)
{
    add_culprit(account, false);
    text_add(account->text, " reads ");
    add_target_name(account->text, &account->moment, account->finding->address);
    text_add(account->text, ", which was never written. It gets what was left there: ");
    add_accessed_value(account);
    text_add_char(account->text, '.');
}

void finding_message(struct text *text, const struct recording *recording,
                     const struct finding *finding, bool intel)
{
    static void (*const explainers[])(const struct account *) = {
        [FINDING_RETURN_ADDRESS_OVERWRITTEN] = explain_overwrite,
        [FINDING_CANARY_OVERWRITTEN] = explain_overwrite,
        [FINDING_SAVED_REGISTER_OVERWRITTEN] = explain_overwrite,
        [FINDING_REGISTER_NOT_RESTORED] = explain_not_restored,
        [FINDING_STACK_UNBALANCED] = explain_unbalanced,
        [FINDING_STACK_MISALIGNED] = explain_misaligned,
        [FINDING_DEAD_FRAME_ACCESS] = explain_dead_access,
        [FINDING_UNINITIALIZED_READ] = explain_uninitialized,
        [FINDING_STACK_OVERFLOW] = explain_stack_overflow,
        [FINDING_STACK_NOT_EXECUTABLE] = explain_not_executable,
        [FINDING_FAULT] = explain_fault,
    };
    TEXT(owner, 200);
    if (finding->call != NO_CALL)
        add_call_name(owner, recording, recording_call(recording, finding->call));
    struct account account = {text, recording, finding, .intel = intel, .owner = owner->string};
    if (!recording->states.count) {
        text_printf(text, "The CPU faulted at 0x%" PRIxWORD ", before main.", finding->pc);
        return;
    }
    moment_at(&account.moment, recording, MIN(finding->step, recording->steps));
    explainers[finding->kind](&account);
}
