#include "kernel/player/stepper.h"

#include "kernel/drivers/host.h"
#include "kernel/player/ask.h"
#include "kernel/player/display.h"
#include "kernel/player/menu.h"
#include "lib/explain/finding.h"
#include "lib/explain/names.h"
#include "lib/views/stepper/controls.h"
#include "lib/views/stepper/panes.h"

static struct menu menu;
static struct viewer viewer;

static void paint(struct grid *grid, void *context)
{
    draw_viewer(grid, context);
}

/* Returns when the user leaves, or, with `is_playing` still set, when it has played to the end. */
static void show_recording(const struct recording *recording)
{
    viewer_start(&viewer, recording);
    for (;;) {
        viewer.scroll_limit = -1;
        int key = display_ask(
            paint, &viewer, viewer.is_playing ? viewer_reading_time(&viewer) : display_patience());
        if (viewer.scroll_limit >= 0)
            viewer.scroll = MIN(viewer.scroll, viewer.scroll_limit);
        if (key == KEY_NONE ? !viewer_silence(&viewer, display_is_unattended())
                            : !viewer_key(&viewer, key))
            return;
    }
}

/* Records the chosen program and shows it. False, with the menu's notice set, if it cannot. */
static bool show_program(const struct options *options)
{
    const struct map *map = &menu.maps[menu.chosen];
    struct program program;
    archive_program(menu.archive, menu.chosen, &program);
    ask_prepare(map);
    const char *error = NULL;
    input_take_stop();
    bool has_run = trace_program(menu.archive, &program, options, ask_for_input, &error);
    const struct recording *recording = has_run ? trace_replay() : NULL;
    bool can_show = recording && recording->states.count;
    if (can_show) {
        show_recording(recording);
    } else {
        struct text notice = {menu.notice, 0, sizeof menu.notice, NULL};
        add_map_string(&notice, map, map->header->name);
        text_printf(&notice, ": %s", recording ? "before its first step, it " : error);
        if (recording)
            ending_message(&notice, recording);
    }
    return can_show;
}

/* A lab that was asked for by name plays again and again; otherwise the course goes on. */
static void browse(const struct options *options)
{
    bool is_chosen = options->lab[0] || options->autoplay || menu.count == 1;
    bool repeats = options->lab[0];
    for (;;) {
        if (!is_chosen) {
            enum choice choice = menu_choose(&menu, options);
            if (choice == CHOICE_QUIT)
                return;
            viewer.is_playing = choice == CHOICE_PLAY;
            repeats = false;
        }
        bool was_shown = show_program(options);
        is_chosen = was_shown && viewer.is_playing;
        if (viewer.is_playing && !repeats && (was_shown || display_is_unattended()))
            menu.chosen = (menu.chosen + 1) % menu.count;
    }
}

int stepper_run(struct bytes archive, const struct options *options)
{
    const char *error = menu_open(&menu, archive);
    if (error)
        host_fail(error);
    if (options->lab[0] && !menu_find(&menu, options->lab)) {
        TEXT(reason, 600);
        text_add(reason, "the boot archive has no program named ");
        text_add_safe(reason, options->lab, strlen(options->lab));
        host_fail(reason->string);
    }
    viewer.intel = options->intel;
    viewer.is_playing = options->autoplay;
    viewer.has_menu = menu.count > 1 || !can_quit(options);

    display_open(options);
    if (viewer.has_menu)
        browse(options);
    else
        while (show_program(options) && viewer.is_playing)
            continue;
    display_close();
    if (menu.notice[0])
        host_fail(menu.notice);
    return 0;
}
