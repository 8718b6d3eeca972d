/* The command line, parsed and checked. */
#pragma once

#include "tools/base/error.h"

enum command {
    COMMAND_HELP,
    COMMAND_VERSION,
    COMMAND_LIST,
    COMMAND_RUN,
    COMMAND_STEP,
    COMMAND_ISO
};

/* An option that was not given is NULL or false, or has its default. */
struct request {
    enum command command;
    GPtrArray *names;       /* the PROGRAM words; its pdata ends with NULL */
    GPtrArray *flags;       /* compiler options: see flags.h */
    char *const *arguments; /* the words after --, ended by NULL */
    GBytes *input;          /* what --stdin names */
    const char *show, *at;
    const char *html_path, *svg_path, *output_path;
    bool json, intel, no_intro, window, log;
    unsigned max_steps, error_exitcode;
    double timeout; /* in seconds */
};

/* Keeps pointers into `argv`. Call request_clear afterwards, whatever it returns. */
bool request_parse(struct request *request, int argc, char **argv, GError **error);

void request_clear(struct request *request);
