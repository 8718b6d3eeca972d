/* The heap's plan as the page's script takes it. */
#pragma once

#include "lib/scene/scene.h"

/* Adds `heap` to an answer, if the program ever has a block. `put_row` adds a row's own fields. */
void put_heap(const struct scene *scene, void (*put_row)(const struct row *row));
