/* Parsing the kernel's command line.
 *
 * Words are quoted as GRUB quotes them: double quotes keep spaces inside a word, and a backslash
 * takes the next character as it is. GRUB passes lab='my lab.c' on as "lab=my lab.c". */
#include "lib/format/options.h"

#include "lib/base/bytes.h"
#include "lib/base/machine.h"

#define MAX_WORD          256
#define MAX_EXIT_CODE     255
#define MAX_TERMINAL_SIZE 65535

enum kind { SWITCH, NUMBER, CHOICE, LAB };

struct option {
    const char *name;
    enum kind kind;
    size_t field;
    uint32_t maximum;
    const char *choices[5]; /* in the order of their enum */
};

#define FIELD(name) offsetof(struct options, name)

static const struct option known_options[] = {
    {"view", CHOICE, FIELD(view), .choices = {"log", "json", "stepper"}},
    {"show", CHOICE, FIELD(show), .choices = {"frames", "steps", "summary"}},
    {"explain", CHOICE, FIELD(explain), .choices = {"kernel", "host"}},
    {"firmware", CHOICE, FIELD(firmware), .choices = {"unknown", "bios", "uefi32", "uefi64"}},
    {"lab", LAB, .field = FIELD(lab)},
    {"max-steps", NUMBER, FIELD(max_steps), .maximum = UINT32_MAX},
    {"error-exitcode", NUMBER, FIELD(error_exitcode), .maximum = MAX_EXIT_CODE},
    {"pieces", NUMBER, FIELD(pieces), .maximum = UINT32_MAX},
    {"columns", NUMBER, FIELD(columns), .maximum = MAX_TERMINAL_SIZE},
    {"rows", NUMBER, FIELD(rows), .maximum = MAX_TERMINAL_SIZE},
    {"intel", SWITCH, .field = FIELD(intel)},
    {"no-intro", SWITCH, .field = FIELD(no_intro)},
    {"no-usb", SWITCH, .field = FIELD(no_usb)},
    {"check-pc", SWITCH, .field = FIELD(check_pc)},
    {"autoplay", SWITCH, .field = FIELD(autoplay)},
    {"host", SWITCH, .field = FIELD(host)},
    {"rehearse", SWITCH, .field = FIELD(rehearse)},
    {"virtio", SWITCH, .field = FIELD(virtio)},
    {"piped", SWITCH, .field = FIELD(piped)},
    {"exit", SWITCH, .field = FIELD(exit)},
    {"svg", SWITCH, .field = FIELD(svg)},
    {"html", SWITCH, .field = FIELD(html)},
    {"measure", SWITCH, .field = FIELD(measure)},
    {"ceiling", SWITCH, .field = FIELD(ceiling)},
    {"fault", SWITCH, .field = FIELD(fault)},
};

static bool is_space(char character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

/* QEMU puts the kernel's path first, unquoted even if it has spaces. No option's name has a dot or
 * a slash. */
static const char *skip_kernel_path(const char *line)
{
    const char *end = line;
    for (; *end && *end != '='; end++)
        if (strncmp(end, ".elf", 4) == 0 && (!end[4] || is_space(end[4])))
            return end + 4;

    bool is_path = false;
    for (end = line; *end && !is_space(*end); end++) {
        if (*end == '=' && !is_path)
            return line;
        is_path |= *end == '/' || *end == '.';
    }
    return is_path ? end : line;
}

/* Moves past the next word and leaves it in `word`, without its quoting. */
static bool take_word(const char **line, struct text *word)
{
    const char *next = *line;
    while (is_space(*next))
        next++;
    if (!*next)
        return false;

    text_truncate(word, 0);
    for (bool quoted = false; *next && (quoted || !is_space(*next)); next++) {
        if (*next == '"')
            quoted = !quoted;
        else
            text_add_char(word, *next == '\\' && next[1] ? *++next : *next);
    }
    *line = next;
    return true;
}

static const struct option *find_option(const char *word, const char **value)
{
    for (size_t i = 0; i < COUNT_OF(known_options); i++) {
        size_t length = strlen(known_options[i].name);
        if (strncmp(word, known_options[i].name, length) != 0)
            continue;
        if (word[length] == '\0' || word[length] == '=') {
            *value = word[length] ? word + length + 1 : NULL;
            return &known_options[i];
        }
    }
    return NULL;
}

static bool parse_number(const char *digits, uint32_t maximum, uint32_t *number)
{
    uint64_t value = 0;
    for (; *digits; digits++) {
        if (*digits < '0' || *digits > '9')
            return false;
        value = value * 10 + (unsigned)(*digits - '0');
        if (value > maximum)
            return false;
    }
    *number = (uint32_t)value;
    return true;
}

static int parse_choice(const char *value, const char *const names[], struct text *why)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(value, names[i]) == 0)
            return i;
    text_printf(why, "must be %s", names[0]);
    for (int i = 1; names[i]; i++)
        text_printf(why, "%s%s", names[i + 1] ? ", " : " or ", names[i]);
    return -1;
}

static void set_value(struct options *options, const struct option *option, const char *value,
                      struct text *why)
{
    if (option->kind == NUMBER) {
        if (!parse_number(value, option->maximum, (uint32_t *)((char *)options + option->field)))
            text_printf(why, "must be a number from 0 to %u", option->maximum);
    } else if (option->kind == LAB) {
        if (strlen(value) < sizeof options->lab)
            memcpy(options->lab, value, strlen(value) + 1);
        else
            text_printf(why, "must be shorter than %zu bytes", sizeof options->lab);
    } else {
        int choice = parse_choice(value, option->choices, why);
        if (choice >= 0)
            *(unsigned *)((char *)options + option->field) = (unsigned)choice;
    }
}

/* Leaves `why` empty if the word is good. */
static void apply_word(struct options *options, const struct text *word, struct text *why)
{
    const char *value = NULL;
    const struct option *option = find_option(word->string, &value);
    if (!option)
        text_add(why, "is unknown");
    else if (word->length == word->capacity - 1)
        text_add(why, "is too long");
    else if (option->kind == SWITCH && value)
        text_add(why, "takes no value");
    else if (option->kind == SWITCH)
        *((bool *)((char *)options + option->field)) = true;
    else if (!value || (!*value && option->kind != LAB))
        text_add(why, "needs a value");
    else
        set_value(options, option, value, why);
}

bool options_parse(struct options *options, const char *line, struct text *error)
{
    *options = (struct options){.max_steps = DEFAULT_MAX_STEPS};
    bool good = true;
    TEXT(word, MAX_WORD);
    for (line = skip_kernel_path(line); take_word(&line, word);) {
        TEXT(why, 64);
        apply_word(options, word, why);
        if (why->length == 0)
            continue;
        text_add(error, good ? "the boot option '" : "; '");
        text_add_safe(error, word->string, word->length);
        text_printf(error, "' %s", why->string);
        good = false;
    }
    return good;
}
