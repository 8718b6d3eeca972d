/* `framewalk iso`: one image that boots from a USB stick or a CD, on BIOS and on UEFI. */
#pragma once

#include "tools/request/request.h"

/* Writes a regular file, never a device. On failure an older file of that name is kept. */
bool iso_write(const struct request *request, GError **error);
