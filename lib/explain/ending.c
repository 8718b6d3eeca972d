/* The part of finding.h that speaks of a run as a whole. */
#include "lib/explain/finding.h"

#define STATUS_TIMEOUT 124
#define STATUS_SIGNAL  128

void refusal_message(struct text *text, const struct refusal *refusal)
{
    if (refusal->is_file) {
        text_add(text, "The program tried to open \"");
        text_add_safe(text, refusal->name, strlen(refusal->name));
        text_add(text, "\", which is not there. It finds only those of your files and folders that "
                       "--file names");
        text_add(text, refusal->name[0] == '/' ? ", and those by a relative path." : ".");
        return;
    }
    if (refusal->name[0])
        text_printf(text, "The program made the system call %s", refusal->name);
    else
        text_printf(text, "The program made system call number %" PRIuWORD, refusal->number);
    text_add(text, ", which framewalk does not support: it got ENOSYS.");
}

static void add_cut(struct text *text, const struct recording *recording)
{
    if (recording->cut == CUT_BY_STEP_LIMIT)
        text_printf(
            text, "The recording stops at the step limit, after %u steps of the program's own code",
            recording->all_steps);
    else
        text_printf(text, "The recording stops after %u steps, where the machine's memory ran out",
                    recording->steps);
    if (recording->cut == CUT_BY_MEMORY)
        text_add(text, ". The program went on unchecked.");
    else if (recording->outcome.ending == ENDED_BY_LIMIT)
        text_add(text, ". The program was stopped there.");
    else
        text_add(text, ". The program went on at full speed, unchecked.");
}

static bool ran_code_on_stack(const struct recording *recording)
{
    for (uint32_t index = 0; index < recording->calls.count; index++) {
        const struct call *call = recording_call(recording, index);
        if (call->function == MAP_NONE &&
            is_on_stack(states_get(&recording->states, call->first).pc))
            return true;
    }
    return false;
}

bool run_note(struct text *text, const struct recording *recording, unsigned index)
{
    if (recording->cut && recording->cut != CUT_BY_EXCERPT && index-- == 0)
        add_cut(text, recording);
    else if (recording->checked < recording->steps && index-- == 0)
        text_printf(text, "The checks stop after %u steps, where the machine's memory ran out.",
                    recording->checked);
    else if (recording->output.dropped && index-- == 0)
        text_printf(text, "Only the first %u bytes of output were kept; %llu more were dropped.",
                    recording->output.size, (unsigned long long)recording->output.dropped);
    else if (recording->findings.left_out && index-- == 0)
        text_printf(text, "Only the first %u different findings are listed; %u more were left out.",
                    FINDING_LIMIT, recording->findings.left_out);
    else if (recording->no_nx && ran_code_on_stack(recording) && index-- == 0)
        text_printf(text,
                    "The program ran code on a stack that it asked not to be executable. This "
                    "machine cannot make that fault: %s.",
                    recording->no_nx);
    else
        return false;
    return true;
}

static const char *signal_name(int number)
{
    static const char *const names[] = {
        NULL,     "SIGHUP",  "SIGINT",  "SIGQUIT", "SIGILL",  "SIGTRAP", "SIGABRT", "SIGBUS",
        "SIGFPE", "SIGKILL", "SIGUSR1", "SIGSEGV", "SIGUSR2", "SIGPIPE", "SIGALRM", "SIGTERM"};
    return number > 0 && (size_t)number < COUNT_OF(names) ? names[number] : "a signal";
}

void ending_message(struct text *text, const struct recording *recording)
{
    const struct outcome *outcome = &recording->outcome;
    if (outcome->ending == ENDED_BY_EXIT)
        text_printf(text, "exited with status %d", outcome->code);
    else if (outcome->ending == ENDED_BY_TIMEOUT)
        text_add(text, "timed out and was stopped");
    else if (outcome->ending == ENDED_BY_LIMIT)
        text_add(text, "was stopped at the step limit");
    else
        text_printf(text, "%swas killed by %s (signal %d)",
                    outcome->ending == ENDED_BY_MEMORY ? "ran out of memory and " : "",
                    signal_name(outcome->code), outcome->code);
}

int ending_status(const struct recording *recording)
{
    const struct outcome *outcome = &recording->outcome;
    if (outcome->ending == ENDED_BY_EXIT)
        return outcome->code;
    bool was_stopped = outcome->ending == ENDED_BY_TIMEOUT || outcome->ending == ENDED_BY_LIMIT;
    return was_stopped ? STATUS_TIMEOUT : STATUS_SIGNAL + outcome->code;
}
