/* What `framewalk run` says of one program, whether the kernel says it or the command. */
#pragma once

#include "lib/explain/frame.h"
#include "lib/format/options.h"

/* The moment that `at` names, or NO_STEP if its data is NULL. False, with the reason in `error`, if
 * there is no such moment. */
bool report_moment(const struct recording *recording, struct bytes at, uint32_t *chosen,
                   struct text *error);

/* Writes the log that the options ask for. */
void report_run(struct text *out, const struct recording *recording, const struct options *options,
                uint32_t chosen);

/* The command's exit status. */
int report_status(const struct recording *recording, const struct options *options);

/* svg/: one step as a diagram for slides and print. */
void svg_draw(struct text *out, const struct moment *moment, bool intel);

/* page/run.c. Writes what a page says about the run as JSON, and returns how many steps the page
 * holds. `at` is the moment that the user chose, or NO_STEP. */
uint32_t page_describe(struct text *out, const struct recording *recording, uint32_t at,
                       bool intel);
