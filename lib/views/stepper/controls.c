/* What the keys, and the passing of time, do to a viewer. */

#include "lib/explain/motion.h"
#include "lib/explain/reading.h"
#include "lib/views/stepper/panes.h"

enum { PAGE = 12 };

static const char panel_keys[] = {
    [PANEL_CHAIN] = 'e',  [PANEL_GLOBALS] = 'm', [PANEL_BYTES] = 'b', [PANEL_REGISTERS] = 'r',
    [PANEL_OUTPUT] = 'o', [PANEL_SOURCE] = 'l',  [PANEL_HELP] = '?',
};

static void notify(struct viewer *viewer, const char *string)
{
    text_add(TEXT_IN(viewer->notice), string);
}

static void go_to(struct viewer *viewer, uint32_t step)
{
    moment_at(&viewer->now, viewer->now.recording, step);
    viewer->has_frame = frame_innermost(&viewer->innermost, &viewer->now);
    viewer->describes_selection = viewer->has_scrolled = false;
    if (viewer->panel == PANEL_HELP)
        viewer->panel = PANEL_NONE;
}

static bool motion_key(struct viewer *viewer, int key)
{
    const struct move *move = move_of(key == KEY_RIGHT || key == ' '            ? "Right"
                                      : key == KEY_LEFT || key == KEY_BACKSPACE ? "Left"
                                      : key == KEY_HOME                         ? "Home"
                                      : key == KEY_END                          ? "End"
                                                       : (char[]){(char)MIN(key, '~'), '\0'});
    if (!move)
        return false;
    uint32_t step = move->find(viewer->now.recording, viewer->now.step);
    if (step == NO_STEP)
        notify(viewer, move->excuse);
    else
        go_to(viewer, step);
    return true;
}

static void go_to_writer(struct viewer *viewer)
{
    uint32_t stamp = selection_stamp(viewer);
    if (!viewer->selection.size)
        notify(viewer, "Select a slot with ↑ or ↓ first; w then goes to what wrote it.");
    else if (!stamp)
        notify(viewer, "No recorded step before this one wrote it.");
    else
        go_to(viewer, stamp - 1);
}

static void prompt_key(struct viewer *viewer, int key)
{
    struct editor *prompt = &viewer->prompt;
    editor_key(prompt, key);
    viewer->is_prompting = key != KEY_ENTER && key != KEY_ESCAPE;
    if (key != KEY_ENTER || !prompt->length)
        return;
    struct bytes name = {(const uint8_t *)prompt->line, prompt->length};
    uint32_t step = named_stop(viewer->now.recording, name, TEXT_IN(viewer->notice));
    if (step != NO_STEP)
        go_to(viewer, step);
}

static void open_prompt(struct viewer *viewer, int key)
{
    viewer->is_prompting = true;
    viewer->prompt.length = 0;
    if (key != 'g')
        editor_key(&viewer->prompt, key);
}

/* A digit answers an open question, and a step passes on it. The next step only clears the
 * verdict away, so that no question or sentence is skipped. */
static bool predict_key(struct viewer *viewer, int key)
{
    struct verdict *verdict = &viewer->verdict;
    bool is_step = key == KEY_RIGHT || key == ' ' || key == KEY_ENTER;
    bool is_digit = key >= '0' && key <= '9';
    if (verdict->is_shown) {
        verdict->is_shown = is_digit;
        return is_step || is_digit;
    }
    if ((!is_step && !is_digit) || !viewer_question(viewer, &verdict->question))
        return false;
    verdict->choice = is_step ? CHOICES : (unsigned)(key - '1');
    if (is_digit && verdict->choice >= CHOICES)
        return true;
    verdict_count(verdict, &viewer->score, viewer->now.step);
    verdict->is_shown = true;
    go_to(viewer, viewer->now.step + 1);
    return true;
}

static bool panel_key(struct viewer *viewer, int key)
{
    for (enum panel panel = PANEL_CHAIN; panel < COUNT_OF(panel_keys); panel++) {
        if (panel_keys[panel] != key)
            continue;
        viewer->panel = viewer->panel == panel ? PANEL_NONE : panel;
        viewer->scroll = 0;
        viewer->describes_selection = viewer->has_scrolled = false;
        if (viewer->panel == PANEL_GLOBALS)
            select_global(viewer, 0);
        else if (viewer->panel == PANEL_BYTES && !viewer->selection.size)
            select_slot(viewer, true);
        return true;
    }
    return false;
}

static void vertical_key(struct viewer *viewer, int key)
{
    bool is_up = key == KEY_UP || key == KEY_PAGE_UP;
    bool is_page = key == KEY_PAGE_UP || key == KEY_PAGE_DOWN;
    int rows = (is_up ? -1 : 1) * (is_page ? PAGE : 1);
    if (viewer->panel == PANEL_GLOBALS) {
        select_global(viewer, rows);
    } else if (viewer->panel != PANEL_NONE) {
        viewer->scroll = MAX(viewer->scroll + (viewer->panel == PANEL_OUTPUT ? -rows : rows), 0);
        viewer->has_scrolled = true;
    } else {
        (is_page ? select_frame : select_slot)(viewer, is_up != viewer->is_flipped);
        viewer->describes_selection = true;
    }
}

static void other_key(struct viewer *viewer, int key)
{
    if (key == KEY_UP || key == KEY_DOWN || key == KEY_PAGE_UP || key == KEY_PAGE_DOWN) {
        vertical_key(viewer, key);
    } else if (key == 'g' || (key >= '0' && key <= '9')) {
        open_prompt(viewer, key);
    } else if (key == 'w') {
        go_to_writer(viewer);
    } else if (key == 'i') {
        viewer->intel = !viewer->intel;
    } else if (key == 'd') {
        viewer->is_flipped = !viewer->is_flipped;
    } else if (key == 'p') {
        viewer->is_predicting = !viewer->is_predicting;
        if (viewer->is_predicting)
            notify(viewer, "Predict mode: a question before each PUSH, POP, CALL, LEAVE and RET.");
    } else if ((key == KEY_ESCAPE || key == 'q') && viewer->panel != PANEL_NONE) {
        viewer->panel = PANEL_NONE;
    } else if (key == KEY_ESCAPE) {
        viewer->selection.size = 0;
    } else {
        notify(viewer, "That key does nothing here. ? lists the keys.");
    }
}

bool viewer_key(struct viewer *viewer, int key)
{
    bool was_playing = viewer->is_playing;
    viewer->is_playing = false;
    viewer->notice[0] = '\0';
    if (viewer->is_prompting) {
        prompt_key(viewer, key);
    } else if (key == 'q' && viewer->panel == PANEL_NONE) {
        return false;
    } else if (key == 'a') {
        viewer->is_playing = !was_playing;
        viewer->is_predicting = viewer->verdict.is_shown = false;
    } else if (!predict_key(viewer, key) && !motion_key(viewer, key) && !panel_key(viewer, key)) {
        other_key(viewer, key);
    }
    return true;
}

bool viewer_silence(struct viewer *viewer, bool is_unattended)
{
    if (!viewer->is_playing)
        viewer->is_playing = is_unattended;
    else if (viewer->now.step < viewer->now.recording->steps)
        go_to(viewer, viewer->now.step + 1);
    else if (viewer->has_menu || is_unattended)
        return false;
    else
        viewer->is_playing = false;
    return true;
}

uint32_t viewer_reading_time(const struct viewer *viewer)
{
    const struct map *map = &viewer->now.recording->map;
    size_t characters = message_length(viewer);
    if (viewer->now.step == 0)
        characters += strlen(map_string(map, map->header->question)) +
                      strlen(map_string(map, map->header->advice));
    return reading_time(&viewer->now, characters);
}

void viewer_start(struct viewer *viewer, const struct recording *recording)
{
    forget_bands();
    viewer->now.recording = recording;
    viewer->registers_used = registers_used(&recording->map);
    viewer->selection.size = 0;
    viewer->panel = PANEL_NONE;
    viewer->score.right = viewer->score.asked = 0;
    viewer->verdict.is_shown = false;
    viewer->is_predicting &= !viewer->is_playing;
    go_to(viewer, 0);
}
