/* Memory at every step.
 *
 * Memory is cut into lines of 64 bytes, and each line keeps the list of writes to it. So any byte
 * at any step, and the step that wrote it, is found without replaying the run: going backward
 * costs the same as going forward.
 *
 * A write is stamped with the first state that holds it: step n's writes have stamp n + 1. Stamp
 * 0 stands for whatever was there before the recording began. */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/bytes.h"

#define LINE_SIZE       64u
#define HISTORY_BUCKETS 4096u

struct write {
    uint32_t stamp;
    uint8_t offset; /* of the word in its line */
    uint8_t bytes;  /* one bit for each of the word's bytes that was written */
    word_t word;    /* the whole word afterwards */
} __attribute__((packed));

struct write_block {
    struct write_block *older;
    uint16_t count, capacity;
    uint8_t bytes[LINE_SIZE / WORD]; /* for each word, all that this block writes */
    struct write writes[];
};

struct history_page {
    word_t address;
    struct history_page *same_bucket;
    uint32_t gone; /* the first state in which it is no longer mapped */
    struct write_block *lines[PAGE_SIZE / LINE_SIZE]; /* the newest block of each; may be NULL */
    word_t words[PAGE_SIZE / WORD];                   /* the latest contents */
};

struct history {
    struct arena *arena;
    struct history_page **buckets;

    struct line_view *views; /* lines that were rebuilt lately */
};

/* False when memory has run out. Later failures only set the arena's `exhausted`. */
bool history_init(struct history *history, struct arena *arena);

/* The page at `address` now holds `bytes`. The first time, that is its starting contents. After
 * that, the bytes that differ are noted as written, and *low and *high enclose them. Returns
 * whether any did. */
bool history_compare(struct history *history, word_t address, const uint8_t *bytes, size_t size,
                     uint32_t stamp, word_t *low, word_t *high);

void history_unmap(struct history *history, word_t address, uint32_t stamp);

/* Copies memory as it was in `state`. Where the page is not known, it gives zeros and false: for
 * the stack and .bss, that is a page that was never touched, and the zeros are right. */
bool history_read(const struct history *history, uint32_t state, word_t address, void *to,
                  size_t size);
word_t history_word(const struct history *history, uint32_t state, word_t address);

/* The latest stamp, up to `state`, of a write to any of these bytes; 0 if there is none. */
uint32_t history_stamp(const struct history *history, uint32_t state, word_t address, size_t size);

/* Writing, inline because it runs at most steps. */

static inline struct history_page **history_bucket(const struct history *history, word_t address)
{
    return &history->buckets[address / PAGE_SIZE % HISTORY_BUCKETS];
}

static inline struct history_page *history_find(const struct history *history, word_t address)
{
    struct history_page *page = *history_bucket(history, address);
    while (page && page->address != align_down(address, PAGE_SIZE))
        page = page->same_bucket;
    return page;
}

struct write_block *history_add_block(struct history *history, struct history_page *page,
                                      unsigned line);

static inline void history_note(struct history *history, struct history_page *page, unsigned offset,
                                word_t word, unsigned bytes, uint32_t stamp)
{
    struct write_block *block = page->lines[offset / LINE_SIZE];
    if (!block || block->count == block->capacity)
        block = history_add_block(history, page, offset / LINE_SIZE);
    if (!block)
        return;
    block->writes[block->count++] = (struct write){stamp, offset % LINE_SIZE, (uint8_t)bytes, word};
    block->bytes[offset % LINE_SIZE / WORD] |= (uint8_t)bytes;
    page->words[offset / WORD] = word;
}

/* The program has just written `size` (at most 16) bytes at `address`: takes them from there. */
static inline void history_write(struct history *history, word_t address, unsigned size,
                                 uint32_t stamp)
{
    uint32_t bytes = ((1u << size) - 1) << address % WORD;
    for (word_t at = align_down(address, WORD); bytes; at += WORD, bytes >>= WORD) {
        struct history_page *page = history_find(history, at);
        if (page)
            history_note(history, page, at % PAGE_SIZE, *(const loose_word *)at,
                         bytes & ((1u << WORD) - 1), stamp);
    }
}
