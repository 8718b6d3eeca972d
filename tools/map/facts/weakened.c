#include "tools/map/facts/weakened.h"

#include <string.h>

/* A function's heading, and then an `optimize` other than -O0 before its body. The pragma gives
 * each function that attribute. */
#define OPTIMIZED                                                                                  \
    "^;; Function .*\\(\\*?(\\S+), funcdef_no.*\\n(?:(?!\\{$).*\\n)*?"                             \
    "__attribute__.*\\boptimize \\((?!(\"-?O?0\"|0)\\))"

void weakened_find_optimized(const struct code *code, const char *dump)
{
    if (!strstr(dump, "optimize ("))
        return;
    g_autoptr(GRegex) regex = g_regex_new(OPTIMIZED, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, dump, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(names, g_match_info_fetch(match, 1));
    FOR_EACH_ELEMENT (const struct symbol, symbol, code->image->symbols) {
        uint32_t index = code_function_at(code, symbol->place);
        if (index != MAP_NONE && g_hash_table_contains(names, symbol->name))
            code_function(code, index)->row.flags |= FUNCTION_OPTIMIZED | FUNCTION_WEAKENED;
    }
}

/* Assembly inside a C file has no CFI, and the compiler's own helpers have reserved names. */
static bool has_nodebug(const struct image *image, const struct map_function *row)
{
    const struct symbol *symbol = symbol_at(image, row->place);
    return row->flags & FUNCTION_HAS_CFI && !(marks_at(image, row->place) & MARK_DESCRIBED) &&
           symbol && !g_str_has_prefix(symbol->name, "__") && !(row->flags & FUNCTION_PASSES_ON);
}

void weakened_find_undescribed(const struct code *code, bool is_dropped)
{
    for (uint32_t index = 0; index < code->functions->len; index++) {
        struct map_function *row = &code_function(code, index)->row;
        if (lacks_debug_info(row->flags) && (is_dropped || has_nodebug(code->image, row)))
            row->flags |= FUNCTION_WEAKENED;
    }
}
