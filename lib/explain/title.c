/* The part of frame.h that says where a call is, and where it came from. */
#include "lib/explain/culprit.h"
#include "lib/explain/names.h"
#include "lib/explain/trampoline.h"

/* An overwrite is drawn once it is done, when the pc may have reached the next line. This gives the
 * frame's instruction that has just done one, or NULL. */
static const struct map_instruction *recent_culprit(const struct frame *frame)
{
    const struct recording *recording = frame->moment->recording;
    const struct findings *findings = &recording->findings;
    for (const struct finding *finding = findings->list; finding < findings->list + findings->count;
         finding++)
        if (is_overwrite(finding->kind) && finding_moment(finding) == frame->activation.step)
            return finding_instruction(recording, finding);
    return NULL;
}

static void add_position(struct text *text, const struct frame *frame)
{
    const struct map *map = &frame->moment->recording->map;
    const struct map_instruction *now = map_instruction_at(map, frame->activation.state.pc);
    const struct map_instruction *culprit = recent_culprit(frame);
    bool has_moved_on =
        now && culprit && culprit->function == now->function && culprit->line != now->line;
    TEXT(place, 200);
    if (add_source_position(place, map, has_moved_on ? culprit : now))
        text_printf(text, has_moved_on ? " just after %s" : " at %s", place->string);
}

static void add_origin(struct text *text, const struct frame *frame)
{
    const struct recording *recording = frame->moment->recording;
    const struct call *call = frame->activation.call;
    if (!has_return_address(call)) {
        text_add(text, call->origin == ORIGIN_ENTRY ? ", the entry point" : ", reached by a jump");
        return;
    }
    TEXT(place, 200);
    word_t return_address = history_word(&recording->history, call->first, call->cfa - WORD);
    if (!add_code_name(place, recording, return_address, true))
        text_printf(place, "0x%" PRIxWORD, return_address);
    struct trampoline trampoline;
    if (trampoline_before(&trampoline, frame)) {
        text_printf(text, ", called from %s through a trampoline", place->string);
    } else if (call->origin == ORIGIN_TAIL) {
        const struct map_instruction *last = step_instruction(recording, call->first - 1);
        text_printf(text, ", reached %s, to return to %s",
                    !last || is_jump(last) ? "by a jump" : "without a CALL", place->string);
    } else {
        text_printf(text, ", called from %s", place->string);
    }
}

void frame_title(struct text *text, const struct frame *frame)
{
    const struct call *call = frame->activation.call;
    add_call_name(text, frame->moment->recording, call);
    text_add(text, call->function == MAP_NONE ? "" : "()");
    add_position(text, frame);
    add_origin(text, frame);
}
