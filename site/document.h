/* The site's files, and the frame around each of its own pages. */
#pragma once

#include "tools/base/error.h"

#define COURSE_FOLDER "docs/course/"
#define SITE_FOLDER   "build/course/"

/* make-site is a step of the build, so whatever goes wrong ends it. */
G_NORETURN void give_up(const char *format, ...) G_GNUC_PRINTF(1, 2);

char *read_text(const char *path);

/* `name` is a path inside the site. */
void write_text(const char *name, const char *text);

/* Like printf, but the strings among the arguments stay text. */
void add_markup(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Writes NAME.html. `links` and `body` are markup; the links stand above and below the body. */
void write_document(const char *name, const char *title, const char *links, const char *body);
