/* What `framewalk run` says of one program, whether the kernel says it or the command. */
#pragma once

#include "lib/format/options.h"
#include "lib/scene/scene.h"

/* The moment that `at` names, or NO_STEP if its data is NULL. False, with the reason in `error`, if
 * there is no such moment. */
bool report_moment(const struct recording *recording, struct bytes at, uint32_t *chosen,
                   struct text *error);

/* Writes the log that the options ask for. */
void report_run(struct text *out, const struct recording *recording, const struct options *options,
                uint32_t chosen);

/* The command's exit status. */
int report_status(const struct recording *recording, const struct options *options);

/* What a picture of a run is about. */
struct focus {
    uint32_t step;
    enum globals_shown globals;
};

/* `chosen` is the user's moment, or NO_STEP. `lab` is a lab's own, as in labs/course.txt, or NULL.
 */
struct focus report_focus(const struct recording *recording, uint32_t chosen, const char *lab);

/* svg/: one step as a diagram for slides and print. A blank one is the same without its answers. */
void svg_draw(struct text *out, const struct recording *recording, const struct focus *focus,
              bool intel, bool is_slide, bool is_blank);

/* page/run.c. How many steps a page holds, and what it says about the run, as JSON. `at` is the
 * moment that the user chose, or NO_STEP. */
uint32_t page_steps(const struct recording *recording, uint32_t at);
void page_describe(struct text *out, const struct recording *recording, uint32_t at,
                   const struct focus *picture, bool intel);
