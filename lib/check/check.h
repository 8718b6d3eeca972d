/* One pass over a recording, which finds the rules that the program broke.
 * docs/findings.md gives each rule. */
#pragma once

#include "lib/record/recording.h"

/* Fills in `findings` and `checked`, with memory from the recording's arena. After a piece
 * (parcel.h) it goes only as far as nothing that comes later can change a verdict, and the next
 * call goes on from there. */
void check_recording(struct recording *recording);

/* From bytes to a checked recording, for a home that gets them from elsewhere. Takes one parcel off
 * the front of `parcels`. All bytes are aligned to 8, and must outlive the recording. Returns NULL,
 * or what is wrong with them. */
const char *recording_load(struct recording *recording, struct bytes map, struct bytes *parcels,
                           void *(*take)(size_t size));
