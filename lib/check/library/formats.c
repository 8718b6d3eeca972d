#include "lib/check/library/formats.h"

#include "lib/check/library/overlap.h"
#include "lib/check/library/routines.h"

#define FORMAT_LIMIT 1024u
#define LONG_DOUBLE  (WORD == 4 ? 12u : 16u)

/* False if it is too long, or in memory that the recording does not have. */
static bool read_format(const struct pass *pass, word_t address, char format[FORMAT_LIMIT])
{
    word_t size = string_size(pass, pass->step.number, address, FORMAT_LIMIT);
    return history_read(&pass->recording->history, pass->step.number, address, format, size) &&
           !format[size - 1];
}

/* WORD_MAX where there is none. */
static word_t read_number(const char **at)
{
    word_t number = is_among(**at, "0123456789") ? 0 : WORD_MAX;
    for (; is_among(**at, "0123456789"); ++*at)
        number = MIN(number * 10 + (word_t)(**at - '0'), INT32_MAX / 16);
    return number;
}

/* The size of an integer with the length that starts there: hh, h, l, ll, L, q, j, z or t. */
static unsigned read_length(const char **at)
{
    unsigned size = sizeof(int32_t);
    for (unsigned count = 0; is_among(**at, "hlLqjzt"); ++*at, count++)
        size = **at == 'h'                      ? MAX(size / 2, 1)
               : count || is_among(**at, "Lqj") ? sizeof(int64_t)
                                                : WORD;
    return size;
}

/* False if nobody passed it. */
static bool take_asked(struct arguments *arguments, unsigned size, bool is_float,
                       struct argument *argument)
{
    struct pass *pass = arguments->pass;
    word_t passed = arguments->offset;
    *argument = next_argument(arguments, size, is_float);
    if (arguments->list || could_be_argument(pass, argument)) {
        check_set(pass, &argument->value, size);
        return true;
    }
    arguments->offset = passed;
    struct finding finding = finding_for(pass, FINDING_UNINITIALIZED_READ, pass->top);
    finding.detail = FOUND_NOT_PASSED;
    finding.address = argument->slot;
    finding.reg = argument->reg;
    finding.expected = arguments->count;
    findings_add(&pass->recording->findings, &finding);
    return false;
}

/* A width or a precision, which * takes from an argument. */
static word_t read_amount(struct arguments *arguments, const char **at)
{
    struct argument amount;
    if (**at != '*')
        return read_number(at);
    ++*at;
    bool is_given =
        take_asked(arguments, sizeof(int32_t), false, &amount) && (int32_t)amount.word >= 0;
    return is_given ? (uint32_t)amount.word : WORD_MAX;
}

bool check_printing(struct arguments *arguments, word_t address)
{
    char format[FORMAT_LIMIT];
    if (!read_format(arguments->pass, address, format))
        return false;
    for (const char *at = format; *at; at++) {
        if (*at != '%')
            continue;
        while (is_among(*++at, "-+ #0'"))
            continue;
        read_amount(arguments, &at);
        bool has_precision = *at == '.';
        at += has_precision;
        word_t precision =
            has_precision && !is_among(*at, "*0123456789") ? 0 : read_amount(arguments, &at);
        bool is_long = is_among(*at, "Lq") || (at[0] == 'l' && at[1] == 'l'), is_wide = *at == 'l';
        unsigned size = read_length(&at);
        if (is_among(*at, "%m"))
            continue;
        bool is_float = is_among(*at, "fFeEgGaA");
        if (!is_float && !is_among(*at, "diouxXcpsn"))
            return false;
        unsigned passed = is_float               ? (is_long ? LONG_DOUBLE : sizeof(double))
                          : is_among(*at, "psn") ? WORD
                          : *at == 'c'           ? 1
                                                 : size;
        struct argument argument;
        if (!take_asked(arguments, passed, is_float, &argument))
            return true;
        if (*at == 's' && !is_wide && argument.word)
            check_overlap(arguments, &argument,
                          library_reads_string(arguments->pass, &argument, precision));
        else if (*at == 'n')
            library_writes(arguments->pass, &argument, size);
    }
    return true;
}

/* Moves to the ] that ends a set, which may have one as its first character. */
static void skip_set(const char **at)
{
    *at += (*at)[1] == '^' ? 2 : 1;
    *at += **at == ']';
    while (**at && **at != ']')
        ++*at;
}

bool check_scanning(struct arguments *arguments, word_t address, int32_t assigned)
{
    struct pass *pass = arguments->pass;
    struct argument text = {0};
    char format[FORMAT_LIMIT];
    unsigned taken = arguments->count;
    if (!read_format(pass, address, format))
        return false;
    for (const char *at = format; *at; at++) {
        if (*at != '%' || *++at == '%')
            continue;
        bool is_skipped = *at == '*';
        at += is_skipped;
        word_t width = read_number(&at);
        bool is_wide = *at == 'l', is_long = *at == 'L';
        word_t size = read_length(&at);
        char letter = *at;
        if (letter == '[')
            skip_set(&at);
        if (!*at || !is_among(letter, is_wide ? "diouxXnfFeEgGaA" : "diouxXnfFeEgGaApcs["))
            return false;
        struct argument target;
        if (is_skipped)
            continue;
        if (!take_asked(arguments, WORD, false, &target))
            return true;
        if (is_among(letter, "fFeEgGaA"))
            size = is_long ? 10 : is_wide ? sizeof(double) : sizeof(float);
        else if (letter == 'p' || letter == 'c')
            size = letter == 'p' ? WORD : width == WORD_MAX ? 1 : width;

        /* Whether it got as far as %n, the result does not say. A program that asks for that count
         * may use what the latest string has behind a NUL. */
        if (letter == 'n' || !arguments->has_returned) {
            suspect_pointer(pass, &target.value, target.word, size);
            library_may_write(pass, &target.value, target.word);
            library_may_write(pass, &text.value, text.word);
        } else if (assigned-- <= 0) {
            continue; /* one that failed has left its target alone */
        } else if (letter == 's' || letter == '[') {
            library_writes_input(pass, &target, width == WORD_MAX ? width : width + 1,
                                 arguments->count == taken + 1 && !is_among('%', at));
            text = target;
        } else { /* the end of the input may have cut the last %c short */
            library_writes_some(pass, &target, letter == 'c' && !assigned ? 1 : size, size);
        }
    }
    return true;
}
