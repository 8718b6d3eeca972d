#include "lib/scene/unfold.h"

#include "lib/explain/words/culprit.h"
#include "lib/scene/pointers.h"

#define FEWEST_COMPONENTS 4u /* of a folding's `whole` */

struct variable {
    const struct row *row;
    struct path path;
    struct kept_open open;
    bool is_filling; /* its last writer wrote one character, and the next has no value */
};

static bool is_divisible(const struct row *row)
{
    return row->size && has_components(&row->band->moment->recording->map, row->type);
}

/* A pointer to a string's start means all of it, and one to a later character means that. */
static bool is_inside_string(struct path path, uint32_t offset)
{
    path.offset = offset;
    path_follow(&path, 0);
    return path.map->types[path.type].flags & TYPE_IS_TEXT;
}

static void keep(struct variable *variable, word_t address, bool cuts_string)
{
    struct kept_open *open = &variable->open;
    word_t offset = address - variable->row->address;
    if (offset >= variable->row->size)
        return;
    for (struct open_byte *byte = open->bytes; byte < open->bytes + open->count; byte++) {
        if (byte->offset == offset) {
            byte->cuts_string |= cuts_string;
            return;
        }
    }
    if (open->count < OPEN_LIMIT)
        open->bytes[open->count++] = (struct open_byte){(uint32_t)offset, cuts_string};
}

/* A stack may lie in the variable, and a pointer into that means one of its frames. */
static void keep_target(struct variable *variable, word_t target, bool is_sure)
{
    const struct row *row = variable->row;
    if (target - row->address < row->size &&
        stack_at(row->band->moment, target) == stack_at(row->band->moment, row->address))
        keep(variable, target,
             is_sure && is_inside_string(variable->path, (uint32_t)(target - row->address)));
}

/* Its highest byte that the last writer wrote. A string is only cut for a single character, that is
 * new or that it has been filled up to. */
static void keep_latest_write(struct variable *variable)
{
    const struct row *row = variable->row;
    const struct moment *moment = row->band->moment;
    const struct history *history = &moment->recording->history;
    word_t low = row->address;
    for (uint32_t size = row->size, half; (half = size / 2);) {
        bool is_above = history_stamp(history, moment->step, low + half, size - half) == row->stamp;
        low += is_above ? half : 0;
        size = is_above ? size - half : half;
    }
    bool is_single =
        low == row->address || history_stamp(history, moment->step, low - 1, 1) != row->stamp;
    if (is_single && low + 1 - row->address < row->size && moment_number(moment, low, 1))
        find_unset(moment, low + 1, 1, &variable->is_filling);
    keep(variable, low, is_single && (variable->is_filling || row->marks & MARK_CHANGED));
}

static void choose_open(struct variable *variable, const struct row *rows, uint32_t count)
{
    const struct row *row = variable->row;
    const struct moment *moment = row->band->moment;
    if (row->marks & MARK_STACK_POINTER)
        keep_target(variable, moment->state.general[REG_SP], true);
    FOR_EACH_FINDING (finding, moment->recording)
        if (finding_moment(finding) == moment->step)
            keep(variable, finding->address, false);
    if (row->stamp && !(row->marks & MARK_UNWRITTEN))
        keep_latest_write(variable);
    for (uint32_t i = 0; i < count; i++)
        keep_target(variable, rows[i].target, map_is_pointer(variable->path.map, rows[i].type));
    const struct pointers *pointers = live_pointers(moment);
    for (uint32_t i = 0; i < pointers->count; i++)
        keep_target(variable, nearest_pointer(pointers, i)->target,
                    !nearest_pointer(pointers, i)->is_guess);
    for (uint32_t i = 0; i < pointers->count; i++)
        if (!nearest_pointer(pointers, i)->is_guess)
            keep(variable, nearest_pointer(pointers, i)->holder, false);
}

/* An array of char need not hold text. */
static bool holds_numbers(const struct variable *variable)
{
    const struct row *row = variable->row;
    const struct map_type *type = &variable->path.map->types[row->type];
    TEXT(value, 8);
    if (type->kind != TYPE_ARRAY ||
        !(variable->path.map->types[type->element].flags & TYPE_IS_TEXT) ||
        row->marks & MARK_UNWRITTEN || variable->is_filling)
        return false;
    add_stored(value, row->band->moment,
               (struct stored){type->element, row->address, row->size, true,
                               .shows_unset = !row_absence(row), .is_short = true});
    return !(value->wording & WORDS_HAVE_STRING);
}

/* A remark stands above the first row that is all in the red zone. Returns the new count. */
static uint32_t announce_red_zone(struct row *rows, uint32_t count)
{
    for (struct row *row = rows; row < rows + count; row++) {
        if (row->marks & MARK_RED_ZONE) {
            memmove(row + 1, row, (size_t)(rows + count - row) * sizeof *row);
            *row = (struct row){ROW_REMARK, row->band, .marks = MARK_RED_ZONE, .type = MAP_NONE,
                                .remark.words = "red zone, below rsp"};
            return count + 1;
        }
    }
    return count;
}

uint32_t unfold_rows(struct row *rows, uint32_t count, uint32_t room, struct folding folding)
{
    static struct row wholes[BAND_ROWS];
    struct component components[COMPONENT_LIMIT(MOST_UNFOLDED)];
    uint32_t variables = 0, made = 0;
    for (uint32_t i = 0; i < count; i++)
        variables += is_divisible(&rows[i]);
    if (!variables)
        return announce_red_zone(rows, count);
    folding.whole = MIN(folding.whole, MAX(room / variables, FEWEST_COMPONENTS));
    folding.spare = MIN(folding.spare, folding.whole / 4);
    memcpy(wholes, rows, count * sizeof *rows);
    for (const struct row *row = wholes; row < wholes + count; row++) {
        uint32_t parts = 0;
        if (is_divisible(row)) {
            struct variable variable = {row, row_path(row), .open.count = 0};
            choose_open(&variable, wholes, count);
            struct folding own = folding;
            if (own.characters == AS_STRING && holds_numbers(&variable))
                own.characters = ONE_BY_ONE;
            parts = split_variable(&variable.path, row->size, own, &variable.open, components);
        }
        if (!parts || parts - 1 > room) {
            rows[made++] = *row;
            continue;
        }
        for (room -= parts - 1; parts--;)
            rows[made++] = component_row(row, &components[parts]);
    }
    return announce_red_zone(rows, made);
}
