#include "tools/beside/comparison.h"

static unsigned count_named(const struct side *side, const char *name)
{
    unsigned count = 0;
    for (unsigned i = 0; i < side->frames->len; i++)
        count += side_frame(side, i)->name == name;
    return count;
}

/* Why `other` has no frame beside one of `own`. In a recursion, a name does not say which call was
 * inlined or has jumped. */
static const char *absence_of(const struct side_frame *frame, const struct side *own,
                              const struct side *other, const uint32_t *others_partners)
{
    bool is_sure = true, is_alone = count_named(own, frame->name) == 1;
    const char *why = "no frame";
    if (!frame->name)
        return "";
    for (unsigned i = 0; i < other->frames->len; i++) {
        const struct side_frame *host = side_frame(other, i);
        if (host->name ? host->name == frame->name && others_partners[host->call] == NO_INDEX
                       : host->hides_frames)
            is_sure = false;
        if (is_alone && g_ptr_array_find(host->inlined, frame->name, NULL))
            why = say("no frame: %s is inlined into %s", frame->name, host->name);
        if (is_alone && host->jumper == frame->name)
            why = say("no frame: %s has jumped to %s, in a tail call", frame->name, host->name);
    }
    return is_sure ? why : "no frame is known to be the same call";
}

static bool has_call(const struct side *side, unsigned from, uint32_t call)
{
    while (from < side->frames->len && side_frame(side, from)->call != call)
        from++;
    return call != NO_INDEX && from < side->frames->len;
}

static void pair_frames(struct comparison *comparison, const struct match *match)
{
    const struct side *one = comparison->sides[0], *other = comparison->sides[1];
    for (unsigned i = 0, n = 0; i < one->frames->len || n < other->frames->len;) {
        struct pair pair = {{side_frame(one, i), side_frame(other, n)}, ""};
        struct side_frame *left = pair.frames[0], *right = pair.frames[1];
        uint32_t partner = left && left->name ? match->partners[0][left->call] : NO_INDEX;
        if (left && right && (left->name ? right->name && right->call == partner : !right->name)) {
            i++, n++;
        } else if (left && !has_call(other, n, partner)) {
            pair = (struct pair){{left, NULL}, absence_of(left, one, other, match->partners[1])};
            i++;
        } else if (right) {
            pair = (struct pair){{NULL, right}, absence_of(right, other, one, match->partners[0])};
            n++;
        }
        g_array_append_val(comparison->pairs, pair);
    }
}

static bool is_common(const struct pair *pair)
{
    return pair->frames[0] && pair->frames[1] && pair->frames[0]->name;
}

static bool are_namesakes(const struct side_row *one, const struct side_row *other)
{
    return one->name && one->name == other->name && one->owner == other->owner;
}

/* An optimiser may leave a whole block out of the debug information. */
static void add_unlisted(const struct side_frame *frame, struct side_frame *other)
{
    FOR_EACH_ROW (row, frame) {
        bool is_listed = !has_slot(row) || row->owner != frame->name || row->is_out_of_scope;
        FOR_EACH_ROW (namesake, other)
            is_listed |= are_namesakes(row, namesake);
        if (is_listed || !other->is_optimized)
            continue;
        struct side_row absent = slotless_row(row->name, NO_PLACE, false);
        absent.name = row->name;
        absent.owner = row->owner;
        g_array_append_val(other->rows, absent);
    }
}

/* A common call's pair, and those below it up to the next: what one build calls there, the other
 * may have inlined. */
struct group {
    unsigned first, end;
};

/* Gives a variable's rows the number `join`. Returns how many variables of that name there are. */
static unsigned mark_namesakes(const struct comparison *comparison, struct group group, int build,
                               const struct side_row *wanted, unsigned join)
{
    unsigned count = 0;
    for (unsigned i = group.first; i < group.end; i++) {
        const struct side_frame *frame = comparison_pair(comparison, i)->frames[build];
        const struct side_row *latest = NULL;
        FOR_EACH_ROW (row, frame) {
            if (!are_namesakes(wanted, row) || row->is_out_of_scope)
                continue;
            count += !latest || latest->variable != row->variable;
            latest = row;
            row->join = join;
        }
    }
    return count;
}

/* The runs of a side's rows that have that number. */
static GArray *ranges_of(const struct side *side, unsigned join)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct row_range));
    unsigned number = 0;
    for (unsigned i = 0; i < side->frames->len; i++) {
        const struct side_row *above = NULL;
        FOR_EACH_ROW (row, side_frame(side, i)) {
            if (row->join == join && above && above->join == join &&
                has_slot(above) == has_slot(row))
                g_array_index(ranges, struct row_range, ranges->len - 1).last = number;
            else if (row->join == join)
                g_array_append_vals(ranges, &(struct row_range){number, number}, 1);
            above = row;
            number++;
        }
    }
    return ranges;
}

static void add_joins(struct comparison *comparison, const char *name, unsigned number)
{
    g_autoptr(GArray) ones = ranges_of(comparison->sides[0], number);
    g_autoptr(GArray) others = ranges_of(comparison->sides[1], number);
    for (unsigned i = 0; i < ones->len * others->len; i++) {
        struct join join = {name,
                            {g_array_index(ones, struct row_range, i / others->len),
                             g_array_index(others, struct row_range, i % others->len)}};
        g_array_append_val(comparison->joins, join);
    }
}

/* A name that stands for several variables joins none. */
static void join_group(struct comparison *comparison, struct group group, unsigned *count)
{
    for (unsigned i = group.first; i < group.end; i++) {
        FOR_EACH_ROW (row, comparison_pair(comparison, i)->frames[0]) {
            if (!row->name || row->join || row->is_out_of_scope ||
                mark_namesakes(comparison, group, 0, row, 0) != 1 ||
                mark_namesakes(comparison, group, 1, row, 0) != 1)
                continue;
            mark_namesakes(comparison, group, 0, row, ++*count);
            mark_namesakes(comparison, group, 1, row, *count);
            add_joins(comparison, row->name, *count);
        }
    }
}

static void join_variables(struct comparison *comparison)
{
    for (unsigned i = 0; i < comparison->pairs->len; i++)
        for (int build = 0; build < 2 && is_common(comparison_pair(comparison, i)); build++)
            add_unlisted(comparison_pair(comparison, i)->frames[build],
                         comparison_pair(comparison, i)->frames[!build]);
    unsigned count = 0;
    for (struct group group = {0, 0}; (group.first = group.end++) < comparison->pairs->len;) {
        while (group.end < comparison->pairs->len &&
               !is_common(comparison_pair(comparison, group.end)))
            group.end++;
        join_group(comparison, group, &count);
    }
}

/* Offsets can only be compared if both sides count from the same base. */
static void count_from_cfa(const struct side *side)
{
    for (unsigned i = 0; i < side->frames->len; i++)
        FOR_EACH_ROW (row, side_frame(side, i))
            row->offset = row->cfa_offset ?: "";
}

static bool runs_optimized(const struct side *side)
{
    return side_frame(side, side->frames->len - 1)->is_optimized;
}

static const char *moment_of(const struct side *side, const struct side *other, enum stop_kind kind)
{
    if (kind == STOP_START)
        return "Both builds are at their first instruction.";
    if (kind == STOP_UNCALLED)
        return say(
            "The second build never calls %s, so it stays at the last line that both have reached.",
            side_frame(side, side->frames->len - 1)->name);
    if (kind == STOP_FULLEST)
        return say("In both builds, the frame of %s is at its fullest.",
                   side_frame(side, side->frames->len - 1)->name);
    if (kind == STOP_LINE && (runs_optimized(side) || runs_optimized(other)))
        return say(
            "Both builds are at %s:%u. Optimised code mixes lines, so a value may be ahead or"
            " behind.",
            side->file, side->line);
    return say(kind == STOP_LINE ? "Both builds are at %s:%u."
                                 : "Each build is at %s:%u for the first time. Its later times "
                                   "cannot be matched, and the work done by now may differ.",
               side->file, side->line);
}

void comparison_make(struct comparison *comparison, const char *program, struct side *one,
                     struct side *other, const struct match *match, enum stop_kind kind)
{
    *comparison = (struct comparison){SAY(text_add_safe, program, strlen(program)),
                                      {one, other},
                                      moment_of(one, other, kind),
                                      g_array_new(FALSE, FALSE, sizeof(struct pair)),
                                      g_array_new(FALSE, FALSE, sizeof(struct join))};
    if (one->counts_from_cfa || other->counts_from_cfa) {
        count_from_cfa(one);
        count_from_cfa(other);
    }
    pair_frames(comparison, match);
    join_variables(comparison);
}

void comparison_clear(struct comparison *comparison)
{
    g_array_unref(comparison->pairs);
    g_array_unref(comparison->joins);
    g_array_unref(comparison->sides[0]->frames);
    g_array_unref(comparison->sides[1]->frames);
}
