/* Making a bootable image with grub-mkrescue. */
#pragma once

#include "tools/base/error.h"

/* Whether everything that it needs is installed. */
bool grub_check(GError **error);

/* `files` maps paths on the image to GBytes. Returns the image, or NULL. */
GBytes *grub_make_image(GHashTable *files, GError **error);
