/* The entries that follow boot/grub.cfg, each a call of its function `start`. GRUB quotes as a
 * shell does, so a program's name stays one word of plain text. */
#include "tools/iso/menu.h"

#include "lib/format/options.h"
#include "tools/base/files.h"

#include <string.h>

struct menu {
    GString *text;
    const char *options; /* those of every entry */
    bool log_first;
};

static void add_entry(const struct menu *menu, const struct edition *edition, const char *title,
                      const char *options)
{
    g_autofree char *quoted = g_shell_quote(title);
    g_string_append_printf(menu->text, "menuentry %s { start %s %s %s; }\n", quoted, edition->arch,
                           menu->options, options);
}

static void add_view(const struct menu *menu, const struct edition *edition, bool log)
{
    g_autofree char *title =
        g_strdup_printf("%s: %s", edition->title, log ? "read the log" : "step through the labs");
    add_entry(menu, edition, title, log ? "view=log" : "view=stepper");
}

/* These are the way in when the keyboard dies with the firmware, as a USB one does under UEFI. */
static void add_single_labs(const struct menu *menu, const struct edition *edition)
{
    g_string_append_printf(menu->text, "submenu '%s: one lab, playing by itself' {\n",
                           edition->title);
    for (unsigned i = 0; i < edition->programs->len; i++) {
        const struct program *program = edition->programs->pdata[i];
        g_autofree char *name = g_shell_quote(program->name);
        g_autofree char *options = g_strdup_printf("view=stepper autoplay lab=%s", name);
        g_autofree char *title = g_strdup_printf("%2u  %s", i + 1, program->name);
        add_entry(menu, edition, title, options);
    }
    g_string_append(menu->text, "}\n");
}

static void add_edition(const struct menu *menu, const struct edition *edition)
{
    if (edition->programs->len) {
        add_view(menu, edition, menu->log_first);
        add_view(menu, edition, !menu->log_first);
        add_single_labs(menu, edition);
    }
}

/* The kernel finds a lab by its name alone. */
static bool check_names(const GPtrArray *programs, GError **error)
{
    const size_t longest = sizeof((struct options){0}.lab) - 1;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < programs->len; i++) {
        const struct program *program = programs->pdata[i];
        if (!g_hash_table_add(seen, program->name))
            return fail(error, "two labs are called %s; rename one", program->name);
        if (strlen(program->name) > longest)
            return fail(error, "%s: a lab's name has at most %zu bytes", program->name, longest);
    }
    return true;
}

GBytes *iso_menu(const struct edition editions[EDITION_COUNT], const struct request *request,
                 GError **error)
{
    if (!check_names(editions[EDITION_32].programs, error) ||
        !check_names(editions[EDITION_64].programs, error))
        return NULL;
    g_autofree char *path = data_path("grub.cfg");
    g_autoptr(GBytes) start = read_file(path, SOURCE_LIMIT, error);
    if (!start)
        return NULL;

    g_autoptr(GString) options = request_kernel_options(request);
    struct menu menu = {g_string_new(g_bytes_get_data(start, NULL)), options->str, request->log};
    add_edition(&menu, &editions[EDITION_32]);

    /* A menu must not be empty: with nothing else in it, the kernel says what the CPU lacks. */
    bool has_both = editions[EDITION_32].programs->len && editions[EDITION_64].programs->len;
    g_string_append(menu.text, has_both ? "if cpuid --long-mode; then\n" : "");
    add_edition(&menu, &editions[EDITION_64]);
    g_string_append(menu.text, has_both ? "fi\n" : "");
    return g_string_free_to_bytes(menu.text);
}
