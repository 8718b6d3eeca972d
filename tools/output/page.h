/* The page that replays a recording in a browser. */
#pragma once

#include "tools/base/error.h"

/* From the kernel's document of many steps to a whole HTML file; NULL on failure. */
GString *page_make(const char *document, size_t size, GError **error);
