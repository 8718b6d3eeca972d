/* The rules for what an own instruction reads and writes on the stack. */
#pragma once

#include "lib/check/pass.h"

/* Call at the first state. False when memory has run out. */
bool accesses_begin(struct pass *pass);

void check_accesses(struct pass *pass);
