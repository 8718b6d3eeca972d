/* The kernel's command line: words of the form NAME or NAME=VALUE. docs/kernel.md lists them. */
#pragma once

#include "lib/base/text.h"

enum view { VIEW_LOG, VIEW_JSON, VIEW_STEPPER };
enum explain { EXPLAIN_IN_KERNEL, EXPLAIN_IN_HOST };
enum show { SHOW_FRAMES, SHOW_STEPS, SHOW_SUMMARY };
enum firmware { FIRMWARE_UNKNOWN, FIRMWARE_BIOS, FIRMWARE_UEFI_32, FIRMWARE_UEFI_64 };

#define DEFAULT_MAX_STEPS 5000000u

struct options {
    enum view view;          /* view=log|json|stepper */
    enum show show;          /* show=frames|steps|summary */
    enum explain explain;    /* explain=kernel|host: who writes the log from the recording */
    bool intel;              /* intel */
    bool no_intro;           /* no-intro: leave out the kernel's tour of itself */
    uint32_t max_steps;      /* max-steps=N */
    uint32_t error_exitcode; /* error-exitcode=N; 0 for none */
    char lab[128];           /* lab=NAME: play this program only; empty for all */
    bool autoplay;           /* autoplay: the stepper plays by itself until a key comes */
    uint32_t columns, rows;  /* columns=N rows=N: the serial terminal's size; 0 if unknown */
    enum firmware firmware;  /* firmware=unknown|bios|uefi32|uefi64: Multiboot does not say */
    bool no_usb;             /* no-usb: leave every USB controller alone */
    bool check_pc;           /* check-pc: report on the PC, and try the core labs on it */
    bool host;               /* host: the framewalk command is listening (protocol.h) */
    bool rehearse;           /* rehearse: the programs come later, from the host (protocol.h) */
    uint32_t pieces;         /* pieces=N: send the host the tape every N steps (parcel.h) */
    bool virtio;             /* virtio: the log goes to the virtio port, not to serial and screen */
    bool piped;              /* piped: ask the host for input that the archive lacks */
    bool exit;               /* exit: leave through QEMU's exit port at the end */
    bool svg, html;          /* svg, html: send the host the recording in any case */
    bool measure;            /* measure: tell the host how long recording took, and its size */
    bool ceiling;            /* ceiling: step with a trap handler that only counts */
    bool fault;              /* fault: make the kernel itself fault, to show its report */
};

/* Fills `options`, from the defaults up. A first word that is the kernel's path, as QEMU passes
 * it, is skipped. On a bad word, says why in `error`, applies the other words and returns false. */
bool options_parse(struct options *options, const char *line, struct text *error);
