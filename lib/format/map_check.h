/* The second half of map_open: checking every row of a map whose tables are known to fit. */
#pragma once

#include "lib/format/map.h"

/* Returns NULL, or what is wrong. */
const char *map_check_rows(const struct map *map);
