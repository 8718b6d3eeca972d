/* The text log's account of a program's sections and globals. */
#pragma once

#include "lib/record/recording.h"

/* With the values that the globals have when main starts. */
void print_sections(const struct recording *recording);

/* The globals that were written, with their last values. */
void print_changed_globals(const struct recording *recording);
