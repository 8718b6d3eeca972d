/* Whatever stops the command travels up to main as a GError, and is printed there as one line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define STATUS_TIMEOUT 124
#define STATUS_FAILURE 125

/* Sets `error` and returns false. The message names the thing, the cause and the way out. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a function that returns a pointer. */
#define FAIL_WITH_NULL(...) (fail(__VA_ARGS__), NULL)

/* Prints one line on standard error. Control bytes, as in a file's name, are spelled out. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
