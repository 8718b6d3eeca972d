/* The list of the archive's programs, each with its question. */
#pragma once

#include "lib/format/archive.h"
#include "lib/format/map.h"
#include "lib/format/options.h"

struct menu {
    struct bytes archive;
    struct map *maps; /* one for each program */
    unsigned count, chosen;
    char notice[512]; /* shown until the next key; may be empty */
};

/* Returns NULL, or what is wrong. The menu's memory is taken for good. */
const char *menu_open(struct menu *menu, struct bytes archive);

/* Chooses the program of that name; false if there is none. */
bool menu_find(struct menu *menu, const char *name);

/* A real PC has nothing to quit to. */
static inline bool can_quit(const struct options *options)
{
    return options->host || options->exit;
}

enum choice { CHOICE_OPEN, CHOICE_PLAY, CHOICE_QUIT };

/* Lets the user set `chosen`. It gives CHOICE_PLAY when nobody seems there. */
enum choice menu_choose(struct menu *menu, const struct options *options);
