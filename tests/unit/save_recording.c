/* Takes the place of the command's explainers, so that `run` writes a program's map and parcel to
 * standard output: the map's size in 8 bytes, the map, padding to 8 bytes, and the parcel. */
#include "tools/beside/beside.h"
#include "tools/grade/judge.h"
#include "tools/output/explain.h"
#include "tools/output/pieces.h"

#include <stdio.h>

int explain_32(const struct explanation *wanted, struct bytes *parcels,
               G_GNUC_UNUSED GError **error)
{
    static const char zeros[8];
    size_t size;
    const void *map = g_bytes_get_data(wanted->map, &size);
    fwrite(&(uint64_t){size}, sizeof(uint64_t), 1, stdout);
    fwrite(map, size, 1, stdout);
    fwrite(zeros, -size % sizeof zeros, 1, stdout);
    fwrite(parcels->data, parcels->size, 1, stdout);
    parcels->size = 0;
    return 0;
}

explainer explain_64 __attribute__((alias("explain_32")));

/* The one parcel is saved whole. */
void load_pieces_32(G_GNUC_UNUSED GBytes *map, G_GNUC_UNUSED GByteArray *received)
{
}

void load_pieces_64(GBytes *map, GByteArray *received) __attribute__((alias("load_pieces_32")));

/* Only `run` is used. */
bool judge_32(G_GNUC_UNUSED struct judgement *judgement,
              G_GNUC_UNUSED const struct finished_run *run, G_GNUC_UNUSED GError **error)
{
    g_assert_not_reached();
}

judge judge_64 __attribute__((alias("judge_32")));

bool beside_write(G_GNUC_UNUSED const struct request *request,
                  G_GNUC_UNUSED struct program *const builds[2], G_GNUC_UNUSED GError **error)
{
    g_assert_not_reached();
}
