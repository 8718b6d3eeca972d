/* A ustar file. Each member is a header and then its contents, padded to a whole block. Two blocks
 * of zeros end the file. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define USTAR_BLOCK   512u
#define USTAR_END     (2 * (size_t)USTAR_BLOCK)
#define USTAR_MAGIC   "ustar"
#define USTAR_REGULAR '0' /* a file's type */

/* Numbers are octal text. */
struct ustar_header {
    char name[100];
    char mode[8], owner[16];
    char size[12];
    char time[12];
    char checksum[8];
    char type;
    char link[100];
    char magic[6], version[2];
    char other[247];
};

_Static_assert(sizeof(struct ustar_header) == USTAR_BLOCK, "a header fills one block");

/* The sum of a header's bytes, with spaces in place of the checksum itself. */
static inline uint32_t ustar_checksum(const struct ustar_header *header)
{
    const uint8_t *bytes = (const uint8_t *)header;
    uint32_t sum = 0;
    for (size_t i = 0; i < USTAR_BLOCK; i++)
        sum += bytes[i];
    for (size_t i = 0; i < sizeof header->checksum; i++)
        sum = sum - (uint8_t)header->checksum[i] + ' ';
    return sum;
}
