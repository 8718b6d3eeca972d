/* A recording as a log: text for people, or JSON Lines for programs. docs/log.md and docs/json.md
 * describe them. `chosen` is the one moment to draw, or NO_STEP for the usual ones. */
#pragma once

#include "lib/format/options.h"
#include "lib/record/recording.h"

void show_log(const struct recording *recording, const struct options *options, uint32_t chosen);
void show_json(const struct recording *shown, const struct options *options, uint32_t chosen);
