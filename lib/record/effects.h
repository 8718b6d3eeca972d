/* What the own instruction that just ran did to memory and to its frame. */
#pragma once

#include "lib/record/recorder.h"

/* `general` holds the registers after it. */
void record_effects(struct recorder *recorder, const struct map_instruction *instruction,
                    const word_t *general);

/* Finds changes by comparison, after code whose effects the map does not know. */
void record_unknown_effects(struct recorder *recorder);

/* Stands in for an instruction outside the map, such as a trampoline's. */
const struct map_instruction *describe_unknown(struct recorder *recorder, word_t pc);
