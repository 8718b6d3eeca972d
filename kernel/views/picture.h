/* What the framewalk command needs to draw a diagram or to write a page.
 *
 * The host knows nothing about frames: it gets them labelled, as JSON Lines. A diagram is a
 * document of one step, a page is one of many, and each document ends with an empty line.
 *
 *   picture_parts      sends each slot, frame or sentence once, and gives it a number
 *   picture_stack      the frames and the globals at a step
 *   picture_slots      the labels of one frame or global
 *   picture_words      a slot's label, note and value
 *   picture_registers  the registers, and the variables that are in them
 *   picture_chain      the EBP chain at a step
 *   picture_code       instructions and source lines */
#pragma once

#include "lib/format/options.h"
#include "lib/record/recording.h"

/* The most steps that a page holds. docs/pictures.md states it. */
#define PAGE_STEPS 20000u

/* Sends the diagram's document, then the page's, as far as the options ask for them. `at` is the
 * moment that the user chose, or NO_STEP. */
void picture_send(const struct recording *recording, const struct options *options, uint32_t at);
