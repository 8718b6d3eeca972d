/* One recording on show.
 *
 * The picture is a function of this struct, and keeps nothing of how the step was reached. That is
 * why going forward and back again gives the very same screen. */
#pragma once

#include "lib/explain/frame.h"
#include "lib/explain/predict.h"
#include "lib/views/screen/editor.h"

/* What is shown in place of the code. */
enum panel {
    PANEL_NONE,
    PANEL_CHAIN,
    PANEL_GLOBALS,
    PANEL_BYTES,
    PANEL_REGISTERS,
    PANEL_OUTPUT,
    PANEL_SOURCE,
    PANEL_HELP,
};

/* A slot or a global. It stays chosen at steps where its frame is not there. */
struct selection {
    word_t address;
    uint32_t size; /* 0 for none */
};

struct viewer {
    /* These carry over from one program to the next. */
    bool intel, is_flipped, is_predicting, is_playing, has_menu;

    struct moment now;
    struct frame innermost;
    bool has_frame;
    uint32_t registers_used; /* one bit for each that the program's code names */

    struct selection selection;
    bool describes_selection; /* in place of the next instruction */
    enum panel panel;
    int scroll, scroll_limit; /* of the panel; drawing it sets the limit */
    bool has_scrolled;        /* at this step; until then the source follows the marked line */

    bool is_prompting;
    struct editor prompt;
    char notice[256]; /* in place of the key hints, until the next key */

    struct score score;
    struct verdict verdict;
};

/* The question that predict mode has open; false if there is none. */
static inline bool viewer_question(const struct viewer *viewer, struct question *question)
{
    return viewer->is_predicting && !viewer->verdict.is_shown &&
           question_at(question, &viewer->now);
}
