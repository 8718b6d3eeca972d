#include "lib/explain/findings/finding.h"

#include "lib/explain/findings/kinds.h"

static void add_overwritten_slot(const struct account *account)
{
    const struct finding *finding = account->finding;
    struct text *text = account->text;
    text_printf(text, " overwrote %s's ", account->owner);
    if (finding->kind == FINDING_SAVED_REGISTER_OVERWRITTEN)
        text_printf(text, "saved %s", register_name(finding->reg));
    else
        text_add(text, finding->kind == FINDING_CANARY_OVERWRITTEN ? "canary" : "return address");
}

static void add_old_value(const struct account *account)
{
    const struct finding *finding = account->finding;
    text_printf(account->text, " was 0x%" PRIxWORD, finding->expected);
    TEXT(name, 200);
    if (finding->kind == FINDING_RETURN_ADDRESS_OVERWRITTEN &&
        add_code_name(name, account->recording, finding->expected, true))
        text_printf(account->text, " (%s)", name->string);
}

static void explain_overwrite(const struct account *account)
{
    static const char *const purposes[] = {
        [FINDING_RETURN_ADDRESS_OVERWRITTEN] =
            ", which says where the program goes on when %s returns.",
        [FINDING_CANARY_OVERWRITTEN] = ", a guard value that %s checks before it returns.",
        [FINDING_SAVED_REGISTER_OVERWRITTEN] = ", a value that %s must give back to its caller.",
    };
    add_culprit(account, true);
    add_overwritten_slot(account);
    bool is_for_itself = account->finding->kind == FINDING_SAVED_REGISTER_OVERWRITTEN &&
                         !(CALLEE_SAVED >> account->finding->reg & 1);
    if (is_for_itself)
        set_title(account, "a value that %s has put aside is overwritten", account->owner);
    text_printf(account->text,
                is_for_itself ? ", a value that %s takes back before it returns."
                              : purposes[account->finding->kind],
                account->owner);
    text_add(account->text, " That");
    add_old_value(account);
    text_add(account->text, ", and is now ");
    add_suspect_word(account->text, account->finding->actual);
    text_add_char(account->text, '.');
    if (account->finding->used > account->finding->step)
        text_printf(account->text, " It was written in pieces, the last at step %d.",
                    step_number(account->recording, account->finding->used));
    text_printf(account->machine, " The word is at 0x%" PRIxWORD ".", account->finding->address);
}

static void explain_overflow(const struct account *account)
{
    (is_kernel(account->recording) ? explain_kernel_overflow : explain_stack_overflow)(account);
}

static void explain_crash(const struct account *account)
{
    (is_kernel(account->recording) ? explain_triple_fault : explain_fault)(account);
}

void further_overwrite(struct text *text, const struct recording *recording,
                       const struct finding *finding)
{
    TEXT(owner, 200);
    add_call_name(owner, recording, recording_call(recording, finding->call));
    struct account account = {text, recording, finding, .owner = owner->string};
    text_add(text, "It");
    add_overwritten_slot(&account);
    text_add(text, ", which");
    add_old_value(&account);
    text_add_char(text, '.');
}

/* In a title, %s stands for the function that the finding concerns. */
static const struct {
    const char *title;
    void (*explain)(const struct account *account);
} kinds[] = {
    [FINDING_RETURN_ADDRESS_OVERWRITTEN] = {"%s's way back to its caller is overwritten",
                                            explain_overwrite},
    [FINDING_CANARY_OVERWRITTEN] = {"the guard above %s's variables is overwritten",
                                    explain_overwrite},
    [FINDING_SAVED_REGISTER_OVERWRITTEN] = {"a value that %s keeps for its caller is overwritten",
                                            explain_overwrite},
    [FINDING_REGISTER_NOT_RESTORED] = {"%s destroys a value that its caller relies on",
                                       explain_not_restored},
    [FINDING_STACK_UNBALANCED] = {"%s does not leave the stack as it found it", explain_unbalanced},
    [FINDING_STACK_MISALIGNED] = {"the stack is not lined up for this call", explain_misaligned},
    [FINDING_DEAD_FRAME_ACCESS] = {"use of stack memory that no running function owns",
                                   explain_dead_access},
    [FINDING_UNINITIALIZED_READ] = {"use of memory that was never given a value",
                                    explain_uninitialized},
    [FINDING_OUT_OF_BOUNDS] = {"an index or a pointer goes too far", explain_out_of_bounds},
    [FINDING_DANGLING_POINTER] = {"use of memory after its end", explain_dangling},
    [FINDING_BAD_FREE] = {"this cannot be freed", explain_bad_free},
    [FINDING_OVERLAPPING_COPY] = {"a copy overlaps what it is copied from", explain_overlap},
    [FINDING_MISMATCHED_CALL] = {"this call does not fit the function's definition",
                                 explain_mismatch},
    [FINDING_CLOBBERED_REGISTER_READ] = {"use of a value that an earlier call may have changed",
                                         explain_clobbered},
    [FINDING_DIRECTION_FLAG_SET] = {"the CPU is left set to copy backward", explain_direction},
    [FINDING_STACK_NOT_SET_UP] = {"the stack is used before it is set up",
                                  explain_stack_not_set_up},
    [FINDING_RED_ZONE_OVERWRITTEN] = {"an interrupt overwrites a value that %s still needs",
                                      explain_red_zone},
    [FINDING_STACK_OVERFLOW] = {"the stack is full", explain_overflow},
    [FINDING_STACK_NOT_EXECUTABLE] = {"crash: code on the stack may not run",
                                      explain_not_executable},
    [FINDING_FAULT] = {"crash: the CPU cannot carry this out", explain_crash},
};

static void name_instruction(const struct account *account)
{
    const struct recording *recording = account->recording;
    const struct finding *finding = account->finding;
    const struct map_instruction *instruction = finding_instruction(recording, finding);
    bool is_elsewhere =
        instruction && instruction != map_instruction_at(&recording->map, finding->pc);
    struct account machine = machine_part(account);
    text_add(machine.text, instruction && instruction->operation == OPERATION_CALL
                               ? "The call is "
                               : "The instruction is ");
    add_instruction_at(&machine,
                       is_elsewhere ? recording->map.base + instruction->place : finding->pc);
    text_add_char(machine.text, '.');
}

static void add_substitute(const struct account *account)
{
    const struct finding *finding = account->finding;
    const struct map_instruction *call = finding->kind == FINDING_UNINITIALIZED_READ
                                             ? step_instruction(account->recording, finding->used)
                                             : finding_instruction(account->recording, finding);
    if (call && call->flags & INSTRUCTION_SUBSTITUTE)
        text_printf(account->text,
                    " The compiler chose %s in place of the function that the source calls.",
                    PHRASE(add_callee, &account->recording->map, call));
}

void finding_words(struct finding_words *words, const struct recording *recording,
                   const struct finding *finding, bool intel)
{
    TEXT(owner, 200);
    *words = (struct finding_words){0};
    if (finding->call != NO_CALL)
        add_call_name(owner, recording, recording_call(recording, finding->call));
    struct account account = {TEXT_IN(words->story),
                              recording,
                              finding,
                              .intel = intel,
                              .owner = owner->string,
                              TEXT_IN(words->title),
                              TEXT_IN(words->machine)};
    set_title(&account, kinds[finding->kind].title, account.owner);
    if (!recording->states.count) {
        explain_early_fault(&account);
        return;
    }
    moment_at(&account.moment, recording, MIN(finding->step, recording->steps));
    name_instruction(&account);
    if (!explain_in_cpp(&account))
        kinds[finding->kind].explain(&account);
    add_shallow_copy(&account);
    add_substitute(&account);
}

void finding_title(struct text *text, const struct recording *recording,
                   const struct finding *finding)
{
    struct finding_words words;
    finding_words(&words, recording, finding, false);
    text_add(text, words.title);
}

void finding_message(struct text *text, const struct recording *recording,
                     const struct finding *finding, bool intel)
{
    struct finding_words words;
    finding_words(&words, recording, finding, intel);
    text_printf(text, *words.machine ? "%s %s" : "%s", words.story, words.machine);
}
