/* The stack diagram. */
#pragma once

#include "tools/base/error.h"

/* From the kernel's document of one step to a whole SVG file; NULL on failure. */
GString *svg_draw(const char *text, size_t size, GError **error);
