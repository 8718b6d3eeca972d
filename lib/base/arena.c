#include "lib/base/arena.h"

#include "lib/base/bytes.h"

#define BLOCK_SIZE (256u << 10)

void *arena_take(struct arena *arena, size_t size)
{
    size = (size + 7) / 8 * 8;
    void *piece;
    if (size > BLOCK_SIZE / 8) {
        piece = arena->take(size);
    } else {
        if (size > arena->room) {
            arena->next = arena->take(BLOCK_SIZE);
            arena->room = arena->next ? BLOCK_SIZE : 0;
        }
        piece = arena->next;
        if (piece) {
            arena->next += size;
            arena->room -= size;
        }
    }
    arena->exhausted |= !piece;
    return piece;
}

bool list_grow(struct list *list, size_t item_size, struct arena *arena)
{
    /* The table of chunks is full whenever their count is a power of two. */
    uint32_t count = list->chunk_count;
    if ((count & (count - 1)) == 0) {
        uint8_t **chunks = arena_take(arena, MAX(2 * count, 1) * sizeof *chunks);
        if (!chunks)
            return false;
        if (count)
            memcpy(chunks, list->chunks, count * sizeof *chunks);
        list->chunks = chunks;
    }
    list->chunks[count] = arena_take(arena, LIST_CHUNK * item_size);
    if (!list->chunks[count])
        return false;
    list->chunk_count++;
    return true;
}
