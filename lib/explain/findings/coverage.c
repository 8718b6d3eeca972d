#include "lib/explain/findings/coverage.h"

#include "lib/explain/words/names.h"

#define MOST_NAMED 5u

enum lack function_lack(const struct recording *recording, uint32_t function)
{
    uint32_t flags = recording->map.functions[function].flags;
    if (!recording->has_run || !recording->has_run[function] ||
        (flags & (FUNCTION_PASSES_ON | FUNCTION_WEAKENED)) == FUNCTION_PASSES_ON)
        return LACKS_NOTHING;
    return lacks_debug_info(flags)      ? LACKS_DEBUG_INFO
           : flags & FUNCTION_FOREIGN   ? LACKS_C
           : flags & FUNCTION_OPTIMIZED ? LACKS_PLAIN_CODE
                                        : LACKS_NOTHING;
}

unsigned unchecked_reasons(const struct recording *recording)
{
    bool was_stopped =
        recording->cut == CUT_BY_STEP_LIMIT && recording->outcome.ending == ENDED_BY_LIMIT;
    unsigned reasons = (recording->cut && !was_stopped) || recording->checked < recording->steps
                           ? UNCHECKED_REST
                           : 0;
    for (uint32_t i = 0; i < map_count(&recording->map, MAP_FUNCTIONS); i++)
        if (recording->map.functions[i].flags & FUNCTION_WEAKENED && function_lack(recording, i))
            reasons |= function_lack(recording, i) == LACKS_DEBUG_INFO ? UNCHECKED_STRIPPED
                                                                       : UNCHECKED_OPTIMIZED;
    return reasons;
}

void unchecked_message(struct text *text, const struct recording *recording, unsigned reasons)
{
    if (!(reasons & UNCHECKED_REST))
        text_add(text, reasons & UNCHECKED_STRIPPED
                           ? "its source took away its own debug information"
                           : "its source turned the optimiser on");
    else if (recording->is_late)
        text_add(text, "the time ran out before the checks were done");
    else if (recording->cut == CUT_BY_STEP_LIMIT && recording->checked == recording->steps)
        text_add(text, "it went on past the step limit");
    else
        text_add(text, "memory ran out before the checks were done");
}

/* " Fewer checks in main and sum, which are optimised." */
static void add_lacking(struct text *text, const struct recording *recording, enum lack lack)
{
    const struct map *map = &recording->map;
    uint32_t named[MOST_NAMED], count = 0;
    for (uint32_t i = 0; i < map_count(map, MAP_FUNCTIONS); i++)
        if (function_lack(recording, i) == lack && count++ < MOST_NAMED)
            named[count - 1] = i;
    for (uint32_t i = 0; i < MIN(count, MOST_NAMED); i++) {
        text_add(text, i == 0 ? " Fewer checks in " : i + 1 == count ? " and " : ", ");
        add_map_string(text, map, map->functions[named[i]].name);
    }
    if (count > MOST_NAMED)
        text_printf(text, " and %u more", count - MOST_NAMED);
    if (count && lack == LACKS_DEBUG_INFO)
        text_printf(text, ", which %s no debug information.", count == 1 ? "has" : "have");
    else if (count)
        text_printf(text, ", which %s %s.", count == 1 ? "is" : "are",
                    lack == LACKS_C ? "not in C or C++" : "optimised");
}

void coverage_message(struct text *text, const struct recording *recording)
{
    uint32_t steps = counted_steps(recording, recording->steps),
             findings = recording->findings.count;
    unsigned reasons = unchecked_reasons(recording) & ~UNCHECKED_OPTIMIZED;
    text_printf(text, "%u step%s recorded and ", steps, steps == 1 ? "" : "s");
    text_printf(text, recording->checked < recording->steps ? "%u checked, " : "checked, ",
                counted_steps(recording, recording->checked));
    if (findings)
        text_printf(text, "%u finding%s.", findings, findings == 1 ? "" : "s");
    else
        text_add(text, reasons ? "with nothing found so far." : "no findings.");
    if (reasons) {
        text_printf(text,
                    " The %s is unchecked: ", reasons & UNCHECKED_REST ? "rest of the run" : "run");
        unchecked_message(text, recording, reasons);
        text_add(text, ".");
    }
    for (enum lack lack = LACKS_DEBUG_INFO; lack <= LACKS_C; lack++)
        add_lacking(text, recording, lack);
}
