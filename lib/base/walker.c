#include "lib/base/walker.h"

static enum walk_stop check_link(const struct walker *walker)
{
    word_t link = walker->link;
    if (link == 0)
        return WALK_END;
    if (link < walker->low || link >= walker->high || walker->high - link < 2 * WORD)
        return WALK_OUT_OF_BOUNDS;
    if (link % WORD)
        return WALK_MISALIGNED;
    if (walker->frame && link < walker->frame + 2 * WORD)
        return WALK_WRONG_DIRECTION;
    return WALK_GOING;
}

bool walker_next(struct walker *walker)
{
    walker->stop = check_link(walker);
    if (walker->stop != WALK_GOING)
        return false;
    walker->frame = walker->link;
    walker->link = walker->read(walker->context, walker->frame);
    walker->return_address = walker->read(walker->context, walker->frame + WORD);
    return true;
}

const char *walk_stop_reason(enum walk_stop stop)
{
    static const char *const reasons[] = {
        [WALK_GOING] = "is sound",
        [WALK_END] = "is 0, which ends the chain",
        [WALK_MISALIGNED] = "is not aligned to a word",
        [WALK_OUT_OF_BOUNDS] = "is outside the stack",
        [WALK_WRONG_DIRECTION] = "does not lead up the stack",
    };
    return reasons[stop];
}
