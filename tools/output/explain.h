/* From the kernel's recording of a program to the log and the pictures. This file and lib/ are
 * built once for each word size, and each build shows the rest of the command a few functions. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/format/options.h"
#include "lib/format/protocol.h"
#include "tools/base/error.h"

struct explanation {
    GBytes *map;
    const char *at; /* or NULL */
    const struct options *options;
    const char *svg_path, *html_path; /* or NULL */
    bool is_slide, is_blank;
    const char *lab_moment; /* or NULL */
    bool follows;           /* another program's log comes before */
    bool accepts_limit;     /* the user has chosen the step limit */
    struct run_time time;   /* all zeros for no limit */
};

/* Takes one parcel off the front of `parcels`. Returns the exit status, or -1 and an error. */
typedef int explainer(const struct explanation *wanted, struct bytes *parcels, GError **error);

explainer explain_32, explain_64;
