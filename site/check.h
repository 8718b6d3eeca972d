/* The form that checks the answer to an exercise. check.js is its other half. */
#pragma once

#include <glib.h>

/* `comment` is the lesson's <!-- check ... -->, as docs/site.md describes it. */
GString *check_form(const char *lesson, const char *comment);
