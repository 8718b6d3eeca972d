/* The place that the source and the instructions both mark. */
#pragma once

#include "lib/views/stepper/panes.h"

/* At the end the pc may be in a library, or nowhere: the last own instruction is shown then. */
static inline bool has_left(const struct moment *now)
{
    return now->step && now->step == now->recording->steps && !now->instruction &&
           !is_on_stack(now->state.pc);
}

static inline word_t shown_pc(const struct moment *now)
{
    return has_left(now) ? state_before(now).pc : now->state.pc;
}

/* Starts a row of a listing. ► is for what runs next, and ■ for what ran last. */
static inline void draw_mark(struct pen *pen, const struct moment *now, bool is_current)
{
    pen_start(pen, pen->row,
              !is_current     ? STYLE_LABEL
              : has_left(now) ? STYLE_NOTE
                              : STYLE_CURRENT);
    pen_add(pen, !is_current ? " " : has_left(now) ? "■" : "►");
}

/* The last row of the map in the run of its function's rows that `at` belongs to. */
static inline const struct map_instruction *function_end(const struct map *map,
                                                         const struct map_instruction *at)
{
    const struct map_instruction *last = map->instructions + map_count(map, MAP_INSTRUCTIONS) - 1;
    while (at < last && at[1].function == at->function)
        at++;
    return at;
}
