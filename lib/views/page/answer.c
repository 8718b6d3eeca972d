#include "lib/views/page/answer.h"

#include "lib/base/bytes.h"

struct text *answer;

static char words_buffer[2048];
struct text *const words = TEXT_IN(words_buffer);

static unsigned depth;
static bool is_first;

static void put_name(const char *name)
{
    if (depth && !is_first)
        text_add_char(answer, ',');
    if (name)
        text_printf(answer, "\"%s\":", name);
    is_first = false;
}

void put_open(const char *name, char bracket)
{
    put_name(name);
    text_add_char(answer, bracket);
    depth++;
    is_first = true;
}

void put_close(char bracket)
{
    text_add_char(answer, bracket);
    depth--;
    is_first = false;
}

void put_number(const char *name, int64_t number)
{
    put_name(name);
    text_printf(answer, "%lld", (long long)number);
}

void put_flag(const char *name, bool is_set)
{
    put_name(name);
    text_add(answer, is_set ? "true" : "false");
}

void put_string(const char *name, const char *string)
{
    put_name(name);
    text_add_json(answer, string, strlen(string));
}

void put_words(const char *name)
{
    put_string(name, words->string);
    text_truncate(words, 0);
}
