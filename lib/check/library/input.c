#include "lib/check/library/input.h"

/* glibc's FILE begins with these words; programs have them compiled in, so they never change. */
enum { FILE_FLAGS, FILE_NEXT, FILE_END, FILE_BUFFER = 7 };
#define FILE_MAGIC    0xfbadu /* the upper half of its flags */
#define FILE_NO_READS 4u

struct piece {
    uint32_t stamp;
    struct input_byte first;
    word_t address, size;
};

static struct piece *piece_at(const struct list *pieces, uint32_t index)
{
    return index < pieces->count ? LIST_AT(pieces, struct piece, index) : NULL;
}

static uint32_t piece_from(const struct list *pieces, uint32_t stamp)
{
    return FIRST_WHERE(i, pieces->count, piece_at(pieces, i)->stamp >= stamp);
}

/* The kernel tells of one read page by page. */
static bool add_piece(struct list *pieces, struct arena *arena, struct piece piece)
{
    struct piece *last = piece_at(pieces, pieces->count - 1);
    if (last && last->stamp == piece.stamp && last->address + last->size == piece.address &&
        last->first.input == piece.first.input &&
        last->first.offset + last->size == piece.first.offset)
        last->size += piece.size;
    else if ((last = LIST_ADD(pieces, struct piece, arena)))
        *last = piece;
    return last;
}

bool input_list(struct list *pieces, struct recording *recording, uint32_t end)
{
    struct step step;
    struct piece piece = {0};
    for (step_read_start(&step, recording);; step_read(&step, recording)) {
        FOR_EACH_EVENT (event, &step) {
            if (*event == TAG_INPUT_FROM)
                piece.first = (struct input_byte){event_word(event) % INPUT_NUMBERS,
                                                  (uint32_t)(event_word(event) / INPUT_NUMBERS)};
            if (*event == TAG_INPUT)
                piece.address = event_word(event);
            if (*event != TAG_INPUT_END)
                continue;
            piece.stamp = step.after.index;
            piece.size = event_word(event) - piece.address;
            if (!add_piece(pieces, &recording->arena, piece))
                return false;
        }
        if (step.after.index >= end)
            return true;
    }
}

word_t step_argument(const struct recording *recording, const struct step *step, unsigned index)
{
    static const uint8_t registers[] = {REG_DI, REG_SI, REG_DX};
    return WORD == 8 ? step->left->general[registers[index]]
                     : history_word(&recording->history, step->number,
                                    step->left->general[REG_SP] + (index + 1) * WORD);
}

/* The flags alone may be a copy, which the library has left on the stack. */
static bool is_readable_file(const struct history *history, uint32_t state, word_t file)
{
    word_t flags = history_number(history, state, file, sizeof(uint32_t));
    if (flags >> 16 != FILE_MAGIC || flags & FILE_NO_READS || is_on_stack(file))
        return false;
    word_t buffer = history_word(history, state, file + FILE_BUFFER * WORD);
    return buffer && history_word(history, state, file + FILE_NEXT * WORD) - buffer <=
                         history_word(history, state, file + FILE_END * WORD) - buffer;
}

/* The FILE whose pointer to the next byte a step has moved, or 0. */
static word_t moved_file(const struct recording *recording, const struct step *step)
{
    FOR_EACH_EVENT (event, step) {
        if (*event != TAG_CHANGES)
            continue;
        FOR_EACH_RUN (run, event) {
            for (word_t i = 0; i < run->size; i += WORD) {
                word_t file = event_word(event) + run->offset + i - FILE_NEXT * WORD;
                if (is_readable_file(&recording->history, step->after.index, file))
                    return file;
            }
        }
    }
    return 0;
}

/* Where a call of stdio stands in its input. */
struct cursor {
    const struct recording *recording;
    const struct list *pieces;
    uint32_t index, stamp; /* of its piece, and of the call */
    struct input_byte at;
};

/* An unbuffered stream takes one byte at a time, and its pointer ends where it began. */
static bool cursor_begin(struct cursor *cursor, const struct recording *recording,
                         const struct list *pieces, const struct step *step)
{
    const struct history *history = &recording->history;
    word_t file = moved_file(recording, step);
    word_t next = history_word(history, step->number, file + FILE_NEXT * WORD);
    word_t end = history_word(history, step->number, file + FILE_END * WORD);
    word_t buffer = history_word(history, step->after.index, file + FILE_BUFFER * WORD);
    uint32_t index = piece_from(pieces, step->after.index);
    const struct piece *piece = piece_at(pieces, index);
    if (next < end) {
        while ((piece = piece_at(pieces, --index)) && piece->address != buffer)
            continue;
        if (!piece || end != buffer + piece->size || next < buffer)
            return false;
    } else if (!piece || piece->stamp != step->after.index ||
               (file ? piece->address != buffer : piece->size != 1)) {
        return false;
    }
    *cursor = (struct cursor){recording, pieces, index, step->after.index, piece->first};
    cursor->at.offset += next < end ? (uint32_t)(next - buffer) : 0;
    return true;
}

enum { NO_BYTE = -1, UNSEEN_BYTE = -2 };

/* The byte at the cursor. It is unseen if the same call has read another over it. */
static int cursor_byte(struct cursor *cursor)
{
    const struct piece *piece = piece_at(cursor->pieces, cursor->index);
    if (cursor->at.offset - piece->first.offset >= piece->size) {
        cursor->index = MAX(cursor->index + 1, piece_from(cursor->pieces, cursor->stamp));
        piece = piece_at(cursor->pieces, cursor->index);
        if (!piece || piece->stamp != cursor->stamp || piece->first.input != cursor->at.input ||
            piece->first.offset != cursor->at.offset)
            return NO_BYTE;
    }
    const struct piece *next = piece_at(cursor->pieces, cursor->index + 1);
    if (next && next->stamp == piece->stamp && next->address == piece->address)
        return UNSEEN_BYTE;
    return (int)history_number(&cursor->recording->history, piece->stamp,
                               piece->address + (cursor->at.offset - piece->first.offset), 1);
}

/* Whether a format begins with %s, or the same with a width. */
static bool scans_word(const struct recording *recording, const struct step *step, word_t address)
{
    char format[16] = {0};
    history_read(&recording->history, step->number, address, format, sizeof format - 1);
    const char *at = format + (*format == ' ');
    if (*at != '%')
        return false;
    for (at++; *at >= '0' && *at <= '9';)
        at++;
    return *at == 's';
}

/* Where a call of stdio copies the bytes that it takes, or 0. */
static word_t copy_target(struct cursor *cursor, const struct step *step)
{
    const struct recording *recording = cursor->recording;
    const char *name = map_string(&recording->map, step->instruction->callee);
    if (is_one_of(name, "gets fgets fread"))
        return step_argument(recording, step, 0);
    if (is_one_of(name, "getline getdelim"))
        return history_word(&recording->history, cursor->stamp, step_argument(recording, step, 0));
    unsigned format = *name == 'f';
    if (!is_one_of(name, "scanf fscanf") ||
        !scans_word(recording, step, step_argument(recording, step, format)))
        return 0;
    int byte;
    while ((byte = cursor_byte(cursor)) == ' ' || (byte >= '\t' && byte <= '\r'))
        cursor->at.offset++;
    return byte < 0 ? 0 : step_argument(recording, step, format + 1);
}

bool input_stored(struct input_byte *found, const struct recording *recording,
                  const struct list *pieces, const struct step *step, word_t address)
{
    const struct piece *piece;
    for (uint32_t i = piece_from(pieces, step->after.index + 1);
         (piece = piece_at(pieces, --i)) && piece->stamp == step->after.index;) {
        *found = piece->first;
        found->offset += (uint32_t)(address - piece->address);
        if (address - piece->address < piece->size)
            return true;
    }
    struct cursor cursor;
    word_t to = cursor_begin(&cursor, recording, pieces, step) ? copy_target(&cursor, step) : 0;
    for (; to && address - to < COPY_REACH; to++, cursor.at.offset++) {
        int byte = cursor_byte(&cursor);
        *found = cursor.at;
        if (byte != UNSEEN_BYTE &&
            byte != (int)history_number(&recording->history, cursor.stamp, to, 1))
            return false;
        if (to == address)
            return true;
    }
    return false;
}

bool input_returned(struct input_byte *found, const struct recording *recording,
                    const struct list *pieces, const struct step *step)
{
    struct cursor cursor;
    if (!is_one_of(map_string(&recording->map, step->instruction->callee),
                   "getchar getc fgetc _IO_getc") ||
        !cursor_begin(&cursor, recording, pieces, step))
        return false;
    int byte = cursor_byte(&cursor);
    *found = cursor.at;
    return byte >= 0 && byte == (int)step->after.state.general[REG_AX];
}

bool add_input_name(struct text *text, const struct recording *recording, uint32_t input)
{
    struct bytes names = recording->parcel.parts[PART_INPUTS];
    if (input >= INPUT_ARGUMENTS)
        text_printf(text, "argv[%u]", input - INPUT_ARGUMENTS);
    else if (input < names.size / INPUT_NAME_SIZE)
        text_printf(text, "%.*s", INPUT_NAME_SIZE,
                    (const char *)names.data + input * INPUT_NAME_SIZE);
    return text->length;
}
