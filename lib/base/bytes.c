/* The standard functions, for the homes that have no C library. They move words in plain loops: an
 * emulator runs `rep movsb` one byte at a time. */
#include "lib/base/bytes.h"

#include "lib/base/machine.h"

#if !__STDC_HOSTED__

enum { BLOCK = 4 * WORD };

/* memmove relies on this going upwards. */
void *memcpy(void *to, const void *from, size_t size)
{
    uint8_t *target = to;
    const uint8_t *source = from;
    for (; size >= BLOCK; size -= BLOCK, target += BLOCK, source += BLOCK) {
        ((loose_word *)target)[0] = ((const loose_word *)source)[0];
        ((loose_word *)target)[1] = ((const loose_word *)source)[1];
        ((loose_word *)target)[2] = ((const loose_word *)source)[2];
        ((loose_word *)target)[3] = ((const loose_word *)source)[3];
    }
    for (; size >= WORD; size -= WORD, target += WORD, source += WORD)
        *(loose_word *)target = *(const loose_word *)source;
    while (size--)
        *target++ = *source++;
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return memcpy(to, from, size);
    uint8_t *target = to;
    const uint8_t *source = from;
    for (; size >= WORD; size -= WORD)
        *(loose_word *)(target + size - WORD) = *(const loose_word *)(source + size - WORD);
    while (size--)
        target[size] = source[size];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    uint8_t *target = to;
    word_t word = WORD_MAX / 0xff * (uint8_t)byte;
    for (; size >= BLOCK; size -= BLOCK, target += BLOCK) {
        loose_word *words = (loose_word *)target;
        words[0] = words[1] = words[2] = words[3] = word;
    }
    for (; size >= WORD; size -= WORD, target += WORD)
        *(loose_word *)target = word;
    while (size--)
        *target++ = (uint8_t)byte;
    return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
    const uint8_t *left = a, *right = b;
    size_t same = 0;
    while (size - same >= WORD &&
           *(const loose_word *)(left + same) == *(const loose_word *)(right + same))
        same += WORD;
    while (same < size && left[same] == right[same])
        same++;
    return same < size ? left[same] - right[same] : 0;
}

size_t strlen(const char *string)
{
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

int strncmp(const char *a, const char *b, size_t size)
{
    size_t same = 0;
    while (same < size && a[same] && a[same] == b[same])
        same++;
    return same < size ? (uint8_t)a[same] - (uint8_t)b[same] : 0;
}

int strcmp(const char *a, const char *b)
{
    return strncmp(a, b, SIZE_MAX);
}

#endif
