#include "tools/base/error.h"

#include <stdio.h>

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    GQuark domain = g_quark_from_static_string("framewalk");
    g_propagate_error(error, g_error_new_valist(domain, 0, format, arguments));
    va_end(arguments);
    return false;
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) line = g_string_new("framewalk: ");
    for (const char *next = message; *next; next++) {
        if (g_ascii_iscntrl(*next))
            g_string_append_printf(line, "\\x%02x", *next);
        else
            g_string_append_c(line, *next);
    }
    fprintf(stderr, "%s\n", line->str);
}
