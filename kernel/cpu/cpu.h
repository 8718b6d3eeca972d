/* The processor's set-up and its few services that are not traps or paging. */
#pragma once

#include "lib/base/machine.h"
#include "lib/base/text.h"

/* Writes the control registers outright. */
void cpu_init(void);

/* Whether a page can be made non-executable. If not, *why says what the CPU lacks. */
bool cpu_has_nx(const char **why);

/* Whether page tables are to have 8-byte entries. Firmware that imitates a PS/2 keyboard can crash
 * under those, in PCs from before NX and x86-64. There they would be of no use anyway. */
bool cpu_wants_pae(void);

/* A line on which CPU it is. */
void cpu_describe(struct text *text);

/* Lets AVX instructions run. False if they do already, or if the CPU has none. */
bool cpu_start_avx(void);
void cpu_stop_avx(void);

/* The upper halves of the YMM registers, which an fpu_image lacks. They are 0 while AVX is off. */
struct avx_image {
    uint8_t upper[16][16];
};

void cpu_save_avx(struct avx_image *image);
void cpu_load_avx(const struct avx_image *image);

/* While off, rdtsc in ring 3 raises a protection fault. */
void cpu_allow_rdtsc(bool allow);

/* The layout that fxsave writes. The kernel never touches these registers, so they are always the
 * program's. */
struct fpu_image {
    uint16_t control, status;
    uint8_t in_use; /* one bit for each x87 register */
    uint8_t other[19];
    uint32_t sse_control, sse_control_mask;
    uint8_t st[8][16];
    uint8_t xmm[16][16];
    uint8_t reserved[96];
} __attribute__((aligned(16)));

void cpu_save_fpu(struct fpu_image *image);
void cpu_load_fpu(const struct fpu_image *image);

/* For an image that a program may have changed: drops the bits that would make the CPU fault. */
void cpu_load_foreign_fpu(struct fpu_image *image);

/* The x87 registers alone, in the layout that fnsave writes. */
typedef uint8_t x87_image[108];
void cpu_save_x87(x87_image *image);
void cpu_load_x87(x87_image *image);

/* Leaves every register empty or zero, and every exception masked. */
void cpu_reset_fpu(void);
