#include "site/check.h"

#include "site/document.h"
#include "site/markdown.h"

#include <string.h>

static void add_choice(GString *html, const char *line)
{
    g_auto(GStrv) parts = g_strsplit(strchr(line, ' ') + 1, " | ", 2);
    add_markup(html, "<label><input type='radio' name='answer' value='%s' required>",
               *line == 'y' ? "yes" : "no");
    add_inline(html, parts[0]);
    g_string_append(html, "<template>");
    add_inline(html, parts[1] ? parts[1] : "");
    g_string_append(html, "</template></label>\n");
}

GString *check_form(const char *lesson, const char *comment)
{
    if (!g_regex_match_simple("^<!-- check(: .+)?\n(no: .+\n)*yes: .+\n((yes|no): .+\n)*-->\n$",
                              comment, 0, 0))
        give_up("%s.md: a check is lines that begin with 'yes: ' or 'no: ', at least one of them "
                "'yes: ', but this is not:\n%s",
                lesson, comment);
    g_autofree char *question = captured("^<!-- check: (.+)", comment);
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);
    bool has_choices = strstr(comment, "\nno: ");
    GString *html = g_string_new("<form class='check'><fieldset><legend id='asked'>");
    add_inline(html, question ? question : "Your answer");
    g_string_append(html, "</legend>\n");
    for (char **line = lines + 1; **line != '-'; line++)
        if (has_choices)
            add_choice(html, *line);
        else
            add_markup(html, "<data value='%s'></data>", strchr(*line, ' ') + 1);
    if (!has_choices)
        g_string_append(html, "<input name='answer' aria-labelledby='asked' required "
                              "autocomplete='off' autocapitalize='off' spellcheck='false'>");
    g_string_append(html, " <button>Check</button></fieldset><p role='status'></p></form>");
    return html;
}
