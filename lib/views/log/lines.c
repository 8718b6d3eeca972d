/* Laying text out on the log's 80 columns. */
#include "lib/views/log/parts.h"

struct text *log_out;

/* How many bytes of `string` go on a line of `width` characters. */
static size_t line_size(const char *string, size_t width)
{
    size_t size = 0, last_space = 0;
    for (size_t count = 0; string[size]; size++) {
        if (string[size] == ' ')
            last_space = size;
        if ((string[size] & 0xc0) != 0x80 && count++ == width)
            return last_space ? last_space : size;
    }
    return size;
}

void print_marked(const char *head, const char *body, unsigned indent, const char *mark)
{
    /* Only the program's output may start a line with a bar. */
    if (!*head && *body == '|')
        head = " ";
    do {
        TEXT(line, 4 * PAGE_WIDTH);
        text_printf(line, "%-*s", head ? 0 : (int)indent, head ? head : "");
        size_t taken = utf8_length(line->string) + (*mark ? strlen(mark) + 1 : 0);
        size_t size = line_size(body, PAGE_WIDTH - MIN(taken, PAGE_WIDTH - 10));
        text_add_bytes(line, body, size);
        while (line->length && line->string[line->length - 1] == ' ')
            text_truncate(line, line->length - 1);
        size_t room = PAGE_WIDTH - MIN(utf8_length(line->string), PAGE_WIDTH);
        print("%s%*s\n", line->string, *mark ? (int)room : 0, mark);
        for (body += size; *body == ' ';)
            body++;
        head = NULL;
        mark = "";
    } while (*body);
}

void print_wrapped(const char *head, const char *body)
{
    print_marked(head, body, (unsigned)utf8_length(head), "");
}
