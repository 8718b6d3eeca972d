/* Choosing a slot or a global, and finding it again at another step. */
#pragma once

#include "lib/scene/band.h"
#include "lib/views/stepper/viewer.h"

/* NULL if the selection is in no live frame. It lasts as long as a kept_band. */
const struct row *selected_slot(const struct viewer *viewer);

/* The selected global, or NULL. */
const struct map_global *selected_global(const struct viewer *viewer);

/* Move to the next slot, or the next frame's, at higher or lower addresses. Where no slot is
 * selected, they take the innermost frame's highest damaged one, or else the one at the stack
 * pointer. */
void select_slot(struct viewer *viewer, bool higher);
void select_frame(struct viewer *viewer, bool higher);

/* Moves by `distance` globals. Where none is selected, it takes the first. */
void select_global(struct viewer *viewer, int distance);

/* The selection's bytes now: a slot may have been split or joined since it was chosen. */
struct selection selection_extent(const struct viewer *viewer);

/* As a slot's stamp. */
uint32_t selection_stamp(const struct viewer *viewer);

/* "bffff6dc in main: int y = 20. Last written by step 3, at main+6." */
void describe_selection(struct text *text, const struct viewer *viewer);
