/* All that a picture of the stack at one step holds, for a view that shows it at once. From the
 * top: the frames of each stack, dead stack that a pointer leads to, the innermost call's
 * registers, and globals.
 */
#pragma once

#include "lib/scene/band.h"
#include "lib/scene/fold.h"

/* docs/pictures.md states these. */
#define SCENE_GLOBALS   128u /* the first by address */
#define SCENE_DEAD_ROWS 128u

#define SCENE_FRAMES  (2 * MOST_BUDGET)
#define SCENE_REMARKS (2 * SCENE_FRAMES + WAITING_STACKS + 3)
#define SCENE_BANDS   (SCENE_FRAMES + SCENE_REMARKS + 2 + SCENE_GLOBALS)
#define SCENE_ROWS                                                                                 \
    (SCENE_FRAMES * BAND_ROWS + SCENE_REMARKS + SCENE_DEAD_ROWS + HELD_LIMIT + SCENE_GLOBALS)

/* Each includes those before it. */
enum globals_shown {
    GLOBALS_JOINED, /* to the rest of the picture by an arrow */
    GLOBALS_CHANGED,
    GLOBALS_ALL,
};

/* An arrow leaves its row's box on the right, runs up or down a lane, and comes back to the byte at
 * from->target. */
struct arrow {
    const struct row *from, *to;
    unsigned lane; /* 0 is next to the boxes */
    /* On a row that is both a start and a target, the two ends keep apart: the one that leaves
     * moves towards the higher addresses, and the one that arrives towards the lower. */
    bool leaves_high, arrives_low;
};

/* Megabytes, of which a picture touches little: keep it static. */
struct scene {
    const struct moment *moment;
    uint32_t band_count, row_count, arrow_count, lane_count;
    struct band bands[SCENE_BANDS];
    struct row rows[SCENE_ROWS];     /* those of all bands, in their order */
    struct arrow arrows[SCENE_ROWS]; /* the chain's links, then the others from short to long */
};

/* The scene refers to `moment`. */
void scene_build(struct scene *scene, const struct moment *moment, enum globals_shown globals);

/* The row that holds `address`, or NULL. */
static inline const struct row *scene_row_at(const struct scene *scene, word_t address)
{
    return row_at(scene->rows, scene->row_count, address);
}
