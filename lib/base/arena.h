/* Memory for one recording: taken a piece at a time, never given back by itself, and not zeroed.
 * Running out is an ordinary event, which ends the recording early. */
#pragma once

#include "lib/base/machine.h"

struct arena {
    void *(*take)(size_t size); /* the source of large blocks; NULL when it has no more */
    uint8_t *next;
    size_t room;
    bool exhausted; /* some request has failed */
};

/* Aligned to 8 bytes; NULL when memory has run out. */
void *arena_take(struct arena *arena, size_t size);

/* A list that grows without moving its items. All zeros is an empty list. */
struct list {
    uint8_t **chunks;
    uint32_t chunk_count;
    uint32_t count;
};

#define LIST_CHUNK 256u

/* The item at `index`, which is below the highest count that the list has had. */
#define LIST_AT(list, type, index)                                                                 \
    ((type *)(void *)(list)->chunks[(index) / LIST_CHUNK] + (index) % LIST_CHUNK)

/* A new last item, not initialised; NULL when memory has run out. */
#define LIST_ADD(list, type, arena) ((type *)list_add(list, sizeof(type), arena))

bool list_grow(struct list *list, size_t item_size, struct arena *arena);

static inline void *list_add(struct list *list, size_t item_size, struct arena *arena)
{
    uint32_t index = list->count;
    if (index / LIST_CHUNK == list->chunk_count && !list_grow(list, item_size, arena))
        return NULL;
    list->count++;
    return list->chunks[index / LIST_CHUNK] + index % LIST_CHUNK * item_size;
}
