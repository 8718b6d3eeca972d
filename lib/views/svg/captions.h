/* A diagram says which moment it shows, so that it can stand alone on a slide. */
#pragma once

#include "lib/scene/scene.h"

/* Where the next line goes. Each caption moves `y` below itself. */
struct column {
    struct text *svg;
    int x, y, width;
};

/* "swap  -O0" */
void caption_title(struct text *text, const struct map *map);

void caption_above(struct column *column, const struct moment *moment, bool intel);

/* The key, and the findings of this moment. */
void caption_below(struct column *column, const struct scene *scene, bool intel);
