#include "lib/explain/memory/examine.h"

#include "lib/explain/words/untyped.h"
#include "lib/record/moment/withheld.h"
#include "lib/record/overwritten.h"

#define BYTES_SHOWN   8u /* in a line, and of a text: */
#define TEXT_SHOWN    48u
#define BRACKET_LIMIT 8u

struct parser {
    const struct examination *examination;
    const char *at;
    const char *problem;
};

/* An excerpt has zeros for the lines of a library that it leaves out, and for a static one's code.
 */
static bool is_left_out(const struct moment *moment, word_t address)
{
    const struct map *map = &moment->recording->map;
    const struct map_symbol *symbol = map_symbol_at(map, address);
    if (symbol)
        return !moment_word(moment, map->base + symbol->place);
    word_t any = !is_in_shared_library(moment->recording, address);
    for (word_t i = 0; i < LINE_SIZE; i += WORD)
        any |= moment_word(moment, align_down(address, LINE_SIZE) + i);
    return !any;
}

/* Returns how many of the bytes, from the first on, are surely what the machine held. */
static size_t read_known(const struct examination *examination, word_t address, uint8_t *bytes,
                         size_t size)
{
    const struct moment *moment = examination->moment;
    const struct history *history = &moment->recording->history;
    size = known_bytes(moment, address, size);
    for (size_t i = 0; i < size; i++)
        if (!history_read(history, moment->step, address + i, &bytes[i], 1) ||
            history_find(history, address + i)->came > moment->step ||
            address + i >= SCREEN_ADDRESS ||
            (examination->is_excerpt && is_left_out(moment, address + i)))
            return i;
    return size;
}

static bool take_sign(struct parser *parser, char sign)
{
    while (*parser->at == ' ')
        parser->at++;
    bool is_there = *parser->at == sign;
    parser->at += is_there;
    return is_there;
}

/* One of our own words, which are in small letters, and may be typed in capitals. */
static bool take_word(struct parser *parser, const char *word)
{
    size_t length = name_length(parser->at);
    bool is_there = length == strlen(word);
    for (size_t i = 0; is_there && i < length; i++)
        is_there = (parser->at[i] | ' ') == word[i];
    parser->at += is_there ? length : 0;
    return is_there;
}

static bool take_register(struct parser *parser, word_t *value)
{
    const struct state *state = &parser->examination->moment->state;
    for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++) {
        *value = state->general[reg];
        if (take_word(parser, register_name(reg)))
            return true;
        *value = (uint32_t)*value;
        if (take_word(parser, PHRASE(add_register_part, reg, sizeof(uint32_t))))
            return true;
    }
    *value = state->pc;
    return take_word(parser, WORD == 4 ? "eip" : "rip") || take_word(parser, "pc");
}

static bool take_name(struct parser *parser, word_t *value)
{
    const struct map *map = &parser->examination->moment->recording->map;
    size_t length = name_length(parser->at);
    uint32_t functions = map_count(map, MAP_FUNCTIONS);
    for (uint32_t i = 0; length && i < functions + map_count(map, MAP_GLOBALS); i++) {
        const char *name = map_string(map, i < functions ? map->functions[i].name
                                                         : map->globals[i - functions].name);
        if (strncmp(name, parser->at, length) == 0 && !name[length]) {
            *value = map->base +
                     (i < functions ? map->functions[i].place : map->globals[i - functions].place);
            parser->at += length;
            return true;
        }
    }
    return false;
}

/* The views write an address in hex without 0x, and an offset in decimal. */
static word_t take_term(struct parser *parser, bool is_first)
{
    word_t value = 0;
    if (!take_sign(parser, '%'))
        take_sign(parser, '$');
    if (take_register(parser, &value) || take_name(parser, &value))
        return value;
    struct bytes digits = {(const uint8_t *)parser->at, name_length(parser->at)};
    parser->at += digits.size;
    if (!parse_word(digits, is_first ? 16 : 10, &value))
        parser->problem = "";
    return is_first ? map_loaded(&parser->examination->moment->recording->map, value) : value;
}

static word_t take_sum(struct parser *parser, unsigned depth)
{
    word_t sum = 0;
    bool is_first = true, is_minus = false;
    do {
        word_t term = 0;
        if (depth < BRACKET_LIMIT && take_sign(parser, '[')) {
            word_t address = take_sum(parser, depth + 1);
            if (!take_sign(parser, ']'))
                parser->problem = "";
            if (read_known(parser->examination, address, (uint8_t *)&term, WORD) < WORD)
                parser->problem = parser->problem ?: "The word in [ ] is not recorded.";
        } else {
            term = take_term(parser, is_first);
        }
        sum += is_minus ? -term : term;
        is_first = false;
    } while ((is_minus = take_sign(parser, '-')) || take_sign(parser, '+'));
    return sum;
}

bool examine_begin(struct examination *examination, const char *request, struct text *error)
{
    static const char *const forms[] = {"words", "bytes", "ints", "text", "code"};
    struct parser parser = {examination, request, NULL};
    examination->address = take_sum(&parser, 0);
    examination->has_ended = false;
    examination->form =
        map_instruction_at(&examination->moment->recording->map, examination->address) ? AS_CODE
                                                                                       : AS_WORDS;
    for (unsigned form = 0; form < COUNT_OF(forms); form++)
        if (take_word(&parser, forms[form]))
            examination->form = form;
    if (take_sign(&parser, '\0') && !parser.problem)
        return true;
    if (parser.problem && *parser.problem)
        text_add(error, parser.problem);
    else
        text_printf(error,
                    "Type an address, a register, a function or a global, and then bytes, words, "
                    "ints, text or code. For example: %s+8 words, or [%s] text.",
                    register_name(REG_SP), register_name(REG_SP));
    return false;
}

/* Each of these returns how many bytes it has shown, of the `count` that are known. */
static size_t add_bytes(struct text *text, const uint8_t *bytes, size_t count)
{
    count = MIN(count, BYTES_SHOWN);
    for (size_t i = 0; i <= BYTES_SHOWN; i++)
        text_printf(text, i < count ? "%02x " : "   ", i < count ? bytes[i] : 0);
    for (size_t i = 0; i < count; i++)
        text_add_char(text, (char)(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.'));
    return count;
}

static size_t add_ints(struct text *text, const uint8_t *bytes, size_t count)
{
    size_t done = 0;
    for (; done + sizeof(int32_t) <= MIN(count, 4 * sizeof(int32_t)); done += sizeof(int32_t))
        text_printf(text, "%11d ", (int32_t)((const loose_u32 *)(bytes + done))[0]);
    return done;
}

static size_t add_text(struct text *text, const uint8_t *bytes, size_t count)
{
    size_t length = 0;
    while (length < count && bytes[length])
        length++;
    add_string(text, bytes, length, length);
    text_add(text, length < count ? "" : "...");
    return length + (length < count);
}

/* Where an instruction is not understood, nothing says where the next one starts. */
static size_t add_instruction(struct text *text, struct examination *examination, size_t count)
{
    const struct moment *now = examination->moment;
    word_t pc = examination->address;
    const struct map_instruction *found = instruction_in(now->recording, now->step, pc);
    struct decoded decoded;
    size_t length = found                                                ? found->length
                    : decode_at(&decoded, now->recording, now->step, pc) ? decoded.row.length
                                                                         : 0;
    examination->has_ended = !length;
    length = length ? length : sizeof(uint32_t);
    if (length > count)
        return 0;
    if (found)
        text_printf(text, "%-14s ", PHRASE(add_code, now->recording, pc, false));
    add_instruction_text(text, now, pc, examination->intel);
    return length;
}

bool examine_line(struct text *text, struct examination *examination)
{
    if (examination->has_ended)
        return false;
    const struct moment *now = examination->moment;
    uint8_t bytes[TEXT_SHOWN];
    size_t count = read_known(examination, examination->address, bytes, sizeof bytes), shown = 0;
    text_printf(text, "%08" PRIxWORD "  ", examination->address);
    if (examination->form == AS_CODE) {
        shown = add_instruction(text, examination, count);
    } else if (examination->form == AS_INTS) {
        shown = add_ints(text, bytes, count);
    } else if (examination->form == AS_WORDS && count >= WORD) {
        word_t word = moment_word(now, examination->address);
        text_printf(text, "%0*" PRIxWORD "  ", 2 * (int)WORD, word);
        text->wording = WORDS_ARROWS | WORDS_BRIEF;
        add_word(text, now, word);
        shown = WORD;
    } else if (count) {
        shown = examination->form == AS_TEXT ? add_text(text, bytes, count)
                                             : add_bytes(text, bytes, count);
    }
    if (!shown)
        text_add(text, is_withheld(now, examination->address + count, 1) ? WITHHELD
                       : examination->is_excerpt                         ? "not in this page"
                                                                         : "not recorded");
    examination->has_ended |= !shown;
    examination->address += shown;
    return true;
}
