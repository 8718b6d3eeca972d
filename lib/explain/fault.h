/* Why the CPU refused an instruction, in words. */
#pragma once

#include "lib/explain/culprit.h"

void explain_stack_overflow(const struct account *account);
void explain_not_executable(const struct account *account);
void explain_fault(const struct account *account);
