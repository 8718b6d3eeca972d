/* The arrows of a plan. They bend only between columns, and pass a column where it has no box. */
#pragma once

#include "lib/scene/heap_plan.h"

void heap_plan_route(struct heap_plan *plan);
