#include "tools/output/intake.h"

#include "lib/check/library/input.h"
#include "lib/format/trap.h"
#include "lib/record/moment/locate.h"

#include <glib.h>

#define LIBRARY_FRAMES (64u << 10) /* the most that a library takes of the stack */
#define BLOCK_SLACK    64u         /* the most that malloc adds to a block */
#define WIDE_RUN       4u          /* so many of Unicode's numbers in a row are a wide text */
#define FORMAT_SIZE    512u

enum { MMAP_64 = 9, MMAP_32 = 90, MMAP2_32 = 192 }; /* the numbers of those system calls */

static const char *callee_of(const struct recording *recording, const struct step *step)
{
    return map_string(&recording->map, step->instruction->callee);
}

bool is_own_memory(const struct recording *recording, const struct step *step, word_t address)
{
    struct moment moment;
    struct location at;
    moment_at(&moment, recording, step->after.index);
    locate(&at, &moment, address);
    return at.region == REGION_FRAME || at.region == REGION_GLOBAL ||
           (at.block && !block_is_freed(at.block, moment.step));
}

bool is_left_on_stack(const struct recording *recording, const struct step *step, word_t address)
{
    word_t sp = step->after.index ? step->left->general[REG_SP]
                                  : recording->parcel.facts.first_stack.starts[FIRST_ARGC];
    return sp - 1 - address < LIBRARY_FRAMES &&
           (is_on_stack(sp) || !is_own_memory(recording, step, address));
}

bool is_kept_by_library(const struct recording *recording, const struct step *step, word_t address)
{
    return !is_on_stack(address) && address < TRAP_ADDRESS &&
           !is_left_on_stack(recording, step, address) && !is_own_memory(recording, step, address);
}

/* Only the call's own target counts: setvbuf may have made another variable stdio's buffer. */
bool is_asked_for(const struct recording *recording, const struct step *step, word_t address)
{
    if (!step->after.index || is_kernel(recording))
        return false;
    word_t number = step->before.general[REG_AX];
    if (step->instruction->operation == OPERATION_SYSTEM_CALL)
        return number != MMAP_64 && number != MMAP_32 && number != MMAP2_32;
    const char *name = callee_of(recording, step);
    if (!strstr(name, "read") || strstr(name, "thread") || !is_own_memory(recording, step, address))
        return false;
    word_t second = step_argument(recording, step, 1), third = step_argument(recording, step, 2);
    return strstr(name, "fread") ? address - step_argument(recording, step, 0) < second * third
                                 : strstr(name, "readv") || address - second < third;
}

bool skips_a_field(const struct recording *recording, const struct step *step)
{
    const char *name = callee_of(recording, step);
    if (!step->after.index || !strstr(name, "scanf"))
        return false;
    char format[FORMAT_SIZE] = {0};
    history_read(&recording->history, step->number,
                 step_argument(recording, step, strstr(name, "fscanf") ? 1 : 0), format,
                 sizeof format - 1);
    return strstr(format, "%*");
}

static bool has_wide_text(const struct word_run *run)
{
    uint32_t length = 0, character;
    for (unsigned at = 0; at < run->size && length < WIDE_RUN; at += sizeof character) {
        memcpy(&character, run->bytes + at, sizeof character);
        length = character && g_unichar_validate(character) ? length + 1 : 0;
    }
    return length == WIDE_RUN;
}

/* The name of a method of C++'s does not tell whether its stream is wide. */
bool reads_wide_text(const struct recording *recording, const struct step *step)
{
    FOR_EACH_EVENT (event, step)
        if (is_page(*event))
            FOR_EACH_RUN (run, event)
                if (has_wide_text(run) &&
                    is_kept_by_library(recording, step, event_word(event) + run->offset))
                    return true;
    return g_regex_match_simple("getw|wscanf", callee_of(recording, step), 0, 0);
}

word_t moved_bytes(const struct recording *recording, const struct step *step, word_t *from)
{
    word_t to = step->after.state.general[REG_AX];
    *from = step_argument(recording, step, 0);
    bool has_moved = to != *from && g_str_has_prefix(callee_of(recording, step), "realloc");
    const struct block *block = has_moved ? blocks_find(recording, step->after.index, to) : NULL;
    return block ? block->filled + BLOCK_SLACK : 0;
}
