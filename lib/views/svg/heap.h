/* The heap, to the right of the stack's lanes. */
#pragma once

#include "lib/views/svg/layout.h"

void svg_heap(struct text *svg, const struct layout *layout);
