/* What load.c shows the rest of the command, once for each word size. */
#pragma once

#include <glib.h>

/* While the program still runs: takes the whole pieces (parcel.h) off the front of `received`, and
 * replays and checks them. That leaves less for the explainer to do. */
void load_pieces_32(GBytes *map, GByteArray *received);
void load_pieces_64(GBytes *map, GByteArray *received);
