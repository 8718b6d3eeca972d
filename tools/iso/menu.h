/* GRUB's menu on the image. */
#pragma once

#include "tools/program/program.h"
#include "tools/request/request.h"

/* The programs of one word size, which share a kernel and an archive. */
struct edition {
    const char *arch; /* as in the kernel's file name */
    const char *title;
    GPtrArray *programs; /* may be empty */
};

enum { EDITION_32, EDITION_64, EDITION_COUNT };

/* The whole of grub.cfg, or NULL. */
GBytes *iso_menu(const struct edition editions[EDITION_COUNT], const struct request *request,
                 GError **error);
