#include "lib/check/mentions.h"

enum mention { AS_WORD, AS_MEMBER, WITH_MINUS };

static bool index_has_minus(const char *at)
{
    for (int depth = 0; *at == '[' || (*at && depth); at++) {
        depth += (*at == '[') - (*at == ']');
        if (at[0] == '-' && at[1] != '>')
            return true;
    }
    return false;
}

static bool mentions(const struct pass *pass, const char *name, enum mention how)
{
    const struct map_instruction *instruction = pass->step.instruction;
    const char *line = map_source_line(&pass->recording->map, instruction->file, instruction->line);
    size_t length = strlen(name);
    bool is_member = false;
    for (const char *at = line ? line : ""; *at;) {
        size_t size = name_length(at);
        if (size && size == length && is_member == (how == AS_MEMBER) &&
            strncmp(at, name, size) == 0 && (how != WITH_MINUS || index_has_minus(at + size)))
            return true;
        if (*at != ' ')
            is_member = *at == '.' || (*at == '>' && at > line && at[-1] == '-');
        at += MAX(size, 1);
    }
    return false;
}

bool line_mentions(const struct pass *pass, const char *name)
{
    return mentions(pass, name, AS_WORD);
}

bool line_mentions_member(const struct pass *pass, const char *name)
{
    return mentions(pass, name, AS_MEMBER);
}

bool line_subtracts_in_index(const struct pass *pass, const char *name)
{
    return mentions(pass, name, WITH_MINUS);
}
