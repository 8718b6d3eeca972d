/* Building text without a heap.
 *
 * A text is a buffer that always ends in a NUL. When it is full it hands its contents to `drain`
 * and starts again; without a drain it drops what does not fit.
 *
 * Names, source lines and output come from the user's program. They go through text_add_safe or
 * text_add_json before they reach a terminal or a file. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct text {
    char *string;
    size_t length;
    size_t capacity; /* the NUL included */
    void (*drain)(const char *bytes, size_t size);
    unsigned wording; /* between a view and whoever finds the words: see enum wording */
};

/* Declares `struct text *name`, empty, with room for `size` bytes on the stack. */
#define TEXT(name, size)                                                                           \
    char name##_buffer[size];                                                                      \
    name##_buffer[0] = '\0';                                                                       \
    struct text *const name = TEXT_IN(name##_buffer)

/* A `struct text *` that writes into an array, from its start. */
#define TEXT_IN(array) (&(struct text){(array), 0, sizeof(array), NULL, 0})

/* The string that `add(text, ...)` makes. It lasts until the end of the statement. */
#define PHRASE(add, ...)                                                                           \
    ({                                                                                             \
        struct {                                                                                   \
            char string[2048];                                                                     \
        } phrase_;                                                                                 \
        phrase_.string[0] = '\0';                                                                  \
        add(TEXT_IN(phrase_.string), __VA_ARGS__);                                                 \
        phrase_;                                                                                   \
    }).string

void text_add(struct text *text, const char *string);
void text_add_char(struct text *text, char character);
void text_add_bytes(struct text *text, const char *bytes, size_t size);

/* printf's %s %c %d %u %x and %%, with the flags - + 0, a width, a precision for %s (either may
 * be *), and the lengths l, ll and z. */
void text_printf(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vprintf(struct text *text, const char *format, va_list arguments);

/* Two hex digits for each byte, in memory order. */
void text_add_hex(struct text *text, const uint8_t *bytes, size_t size);

/* Printable UTF-8 as it is; control characters and invalid bytes as \n, \t or \xNN. */
void text_add_safe(struct text *text, const char *bytes, size_t size);

/* A JSON string with its quotes. An invalid byte becomes U+FFFD. */
void text_add_json(struct text *text, const char *bytes, size_t size);

/* Cuts the text back to `length` bytes. */
void text_truncate(struct text *text, size_t length);

/* Cuts spaces off its end. */
void text_trim(struct text *text);

/* Hands what the text holds to its drain. */
void text_flush(struct text *text);

/* Decodes one character from `size` > 0 bytes. Returns its length, or 0 for invalid UTF-8. */
size_t utf8_decode(const char *bytes, size_t size, uint32_t *character);

/* How many of a string's first bytes can be part of a name in C. */
size_t name_length(const char *string);

/* Whether `name`, up to any @, is one of `words`, which have spaces between them. */
bool is_one_of(const char *name, const char *words);
