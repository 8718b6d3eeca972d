/* The site's recorded runs. A lab's page is whole, so that it works when it is saved alone. The
 * pages in live/, which lessons show in frames, share one engine for each word size instead. */
#pragma once

#include "site/contents.h"

/* Writes the lab's page, its diagram and its page in live/. */
void write_lab(unsigned index, int bits);

/* Runs shell commands as a reader of the course would, and writes live/NAME.html from the last
 * `framewalk run` among them. */
void write_live(const char *name, const char *commands);
