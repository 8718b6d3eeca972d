/* It goes through the steps twice, and numbers the secret bytes alike both times. The first round
 * finds out which of them own code reads. The second copies the tape without the others. */
#include "tools/output/withhold.h"

#include "lib/record/excerpt.h"
#include "tools/output/intake.h"

#include <glib.h>

#define FILLER    0xff /* not 0, which would end a string for the checks */
#define ECHO_SIZE 8u   /* a shorter match may well be chance */
#define ECHO_BITS 24

struct withholding {
    GArray *ranges; /* of struct withheld */
    GByteArray *tape;
    uint32_t steps; /* to be copied */
};

struct secret_page {
    uint32_t numbers[PAGE_SIZE]; /* for each byte, the number of the secret that it holds, or 0 */
    uint32_t filled;             /* the latest state in which it got a secret */
};

struct search {
    const struct recording *recording;
    const struct step *step;
    GHashTable *pages;   /* of struct secret_page */
    GByteArray *is_read; /* by number */
    uint32_t count;
    uint8_t *echoes; /* a bit for the hash of every ECHO_SIZE bytes that have a secret among them */
    word_t string, string_end;  /* the latest string that own code has pointed into */
    uint32_t stamp;             /* from which views show the bytes that become secrets now */
    struct withholding *result; /* NULL in the first round */
};

static struct secret_page *page_of(const struct search *search, word_t address)
{
    return g_hash_table_lookup(search->pages, GSIZE_TO_POINTER(address / PAGE_SIZE));
}

static uint32_t number_at(const struct search *search, word_t address)
{
    const struct secret_page *page = page_of(search, address);
    return page ? page->numbers[address % PAGE_SIZE] : 0;
}

static void set_number(struct search *search, word_t address, uint32_t number)
{
    struct secret_page *page = page_of(search, address);
    if (!page && number)
        g_hash_table_insert(search->pages, GSIZE_TO_POINTER(address / PAGE_SIZE),
                            page = g_new0(struct secret_page, 1));
    if (page)
        page->numbers[address % PAGE_SIZE] = number;
    if (!search->result || search->is_read->data[number])
        return;

    page->filled = search->step->after.index;
    GArray *list = search->result->ranges;
    uint32_t stamp = search->stamp;
    struct withheld *last = list->len ? &g_array_index(list, struct withheld, list->len - 1) : NULL;
    if (last && last->stamp == stamp && last->address + last->size == address)
        last->size++;
    else
        g_array_append_vals(list, &(struct withheld){address, 1, stamp}, 1);
}

static void add_secret(struct search *search, word_t address)
{
    if (++search->count == search->is_read->len)
        g_byte_array_append(search->is_read, &(uint8_t){false}, 1);
    set_number(search, address, search->count);
}

static void read_memory(const struct search *search, word_t address, void *to, size_t size)
{
    history_read(&search->recording->history, search->step->after.index, address, to, size);
}

/* Calls `visit` with the hash of each ECHO_SIZE bytes that overlap a range of at most a page. One
 * byte among zeros is as likely a small number. */
static void visit_pieces(struct search *search, word_t address, word_t size,
                         void (*visit)(struct search *search, word_t address, uint32_t hash))
{
    uint8_t bytes[PAGE_SIZE + 2 * ECHO_SIZE];
    address -= ECHO_SIZE - 1;
    read_memory(search, address, bytes, size + 2 * ECHO_SIZE);
    for (word_t i = 0; i < size + ECHO_SIZE - 1; i++) {
        uint64_t piece;
        memcpy(&piece, bytes + i, sizeof piece);
        if (piece && piece >> __builtin_ctzll(piece) / 8 * 8 > UINT8_MAX)
            visit(search, address + i, (uint32_t)(piece * 0x9e3779b97f4a7c15u >> (64 - ECHO_BITS)));
    }
}

static void expect_echo(struct search *search, G_GNUC_UNUSED word_t address, uint32_t hash)
{
    search->echoes[hash / 8] |= 1u << hash % 8;
}

static void find_echo(struct search *search, word_t address, uint32_t hash)
{
    for (unsigned i = 0; search->echoes[hash / 8] >> hash % 8 & 1 && i < ECHO_SIZE; i++)
        if (!number_at(search, address + i))
            add_secret(search, address + i);
}

static void add_secrets(struct search *search, word_t start, word_t end)
{
    for (word_t at = start; at < end; at++)
        add_secret(search, at);
    for (word_t at = start; at < end; at += PAGE_SIZE)
        visit_pieces(search, at, MIN(end - at, PAGE_SIZE), expect_echo);
}

static void add_environment(struct search *search)
{
    static const char usual[] = "\0" DEFAULT_ENVIRONMENT;
    const word_t *starts = search->recording->parcel.facts.first_stack.starts;
    word_t start = starts[FIRST_VARIABLE_STRINGS], size = starts[FIRST_END] - start;
    g_autofree char *strings = g_malloc0(size + 1);
    read_memory(search, start, strings, size);
    for (const char *at = strings; at < strings + size; at += strlen(at) + 1) {
        bool is_usual = false;
        for (const char *each = usual; each < usual + sizeof usual; each += strlen(each) + 1)
            is_usual |= g_str_equal(at, each);
        word_t variable = start + (word_t)(at - strings);
        if (!is_usual)
            add_secrets(search, variable + strcspn(at, "=") + 1, variable + strlen(at));
    }
}

/* An environment variable has reached own code once that has its address, as from getenv. Of any
 * other string only the end has, since the checks must know how far a library call reads it. */
static void note_pointer(struct search *search, word_t address)
{
    const word_t *starts = search->recording->parcel.facts.first_stack.starts;
    bool is_variable = address >= starts[FIRST_VARIABLE_STRINGS] && address < starts[FIRST_END];
    if (!is_variable && (!page_of(search, address) ||
                         (address - search->string <= search->string_end - search->string &&
                          number_at(search, search->string_end))))
        return;
    search->string = address;
    for (char byte = 1; byte; search->string_end = address++) {
        read_memory(search, address, &byte, 1);
        search->is_read->data[number_at(search, address)] |= is_variable || !byte;
    }
}

static void follow_instruction(struct search *search)
{
    const struct step *step = search->step;
    for (unsigned i = 0; step->instruction == &step->stand_in && i < step->stand_in.length; i++)
        search->is_read->data[number_at(search, step->before.pc + i)] = true; /* it has run */
    for (unsigned i = 0; i < operand_count(step->instruction, step->before.general); i++) {
        const struct map_access *access = &step->instruction->accesses[i];
        word_t address = access_address(&search->recording->map, access, &step->before);
        bool may_be_secret = page_of(search, address) || page_of(search, address + access->size);
        for (unsigned byte = 0; may_be_secret && byte < access->size; byte++) {
            if (access->flags & ACCESS_READ)
                search->is_read->data[number_at(search, address + byte)] = true;
            if (access->flags & ACCESS_WRITE && step_completed(step))
                set_number(search, address + byte, 0);
        }
    }
    for (unsigned reg = 0; reg < (step->passage.ran_library ? REG_AX + 1 : GENERAL_REGISTERS);
         reg++)
        if (step->after.state.general[reg] != step->before.general[reg])
            note_pointer(search, step->after.state.general[reg]);
}

static void visit_runs(struct search *search, bool needs_secrets,
                       void (*visit)(struct search *search, word_t address,
                                     const struct word_run *run))
{
    FOR_EACH_EVENT (event, search->step)
        if (is_page(*event) && (!needs_secrets || page_of(search, event_word(event))))
            FOR_EACH_RUN (run, event)
                visit(search, event_word(event) + run->offset, run);
}

static void forget_overwritten(struct search *search, word_t address, const struct word_run *run)
{
    uint32_t stamps[PAGE_SIZE], stamp = search->step->after.index;
    history_stamps(&search->recording->history, stamp, address, run->size, stamps);
    for (unsigned i = 0; i < run->size; i++)
        if (stamps[i] == stamp)
            set_number(search, address + i, 0);
}

/* A block may hold old secrets where the program has not written yet. Those move with it, and the
 * same step overwrites the start of the old one. */
static void follow_changes(struct search *search)
{
    const struct step *step = search->step;
    const struct history *history = &search->recording->history;
    word_t from, to = step->after.state.general[REG_AX];
    word_t size = moved_bytes(search->recording, step, &from);
    g_autofree uint32_t *moved = g_new(uint32_t, size);
    for (word_t i = 0; i < size; i++) {
        moved[i] = number_at(search, from + i);
        if (moved[i] && history_number(history, step->number, from + i, 1) !=
                            history_number(history, step->after.index, to + i, 1))
            moved[i] = 0;
    }
    visit_runs(search, true, forget_overwritten);
    for (word_t i = 0; i < size; i++)
        if (moved[i])
            set_number(search, to + i, moved[i]);
}

static void find_echoes(struct search *search, word_t address, const struct word_run *run)
{
    if ((search->step->passage.ran_library || !search->step->after.index) &&
        (is_left_on_stack(search->recording, search->step, address) || address >= FLOATS_ADDRESS))
        visit_pieces(search, address, run->size, find_echo);
}

/* What scanf has skipped may be too short for an echo. */
static void find_skipped(struct search *search, word_t address, const struct word_run *run)
{
    for (word_t at = address; at < address + run->size; at++)
        if (!number_at(search, at) && is_left_on_stack(search->recording, search->step, at))
            add_secret(search, at);
}

static void find_conversions(struct search *search, word_t address, const struct word_run *run)
{
    for (word_t at = address; at < address + run->size; at += WORD)
        if (!number_at(search, at) && is_kept_by_library(search->recording, search->step, at))
            add_secrets(search, at, at + WORD);
}

static void follow_input(struct search *search)
{
    uint32_t stamp = search->stamp, count = search->count;
    FOR_EACH_EVENT (event, search->step) {
        const uint8_t *end = event_after(event);
        if (*event != TAG_INPUT || *end != TAG_INPUT_END ||
            is_asked_for(search->recording, search->step, event_word(event)))
            continue;
        /* A module was in memory all along, though the tape has it only from its first use. */
        if (is_kernel(search->recording) && *event_after(end) == TAG_NEW_PAGE)
            search->stamp = 0;
        add_secrets(search, event_word(event), event_word(end));
        search->stamp = stamp;
    }
    if (search->count > count && stamp && !is_kernel(search->recording) &&
        reads_wide_text(search->recording, search->step))
        visit_runs(search, false, find_conversions);
}

/* Which words an event lists would betray the zeros among new secrets, so its copy lists them all.
 */
static void copy_page_event(const struct search *search, const uint8_t *event, GByteArray *tape)
{
    const struct secret_page *page = page_of(search, event_word(event));
    uint8_t bytes[PAGE_SIZE];
    bool is_listed[PAGE_SIZE / WORD + 1] = {0};
    read_memory(search, event_word(event), bytes, PAGE_SIZE);
    FOR_EACH_RUN (run, event) {
        memcpy(bytes + run->offset, run->bytes, run->size);
        memset(is_listed + run->offset / WORD, true, run->size / WORD);
    }
    for (unsigned i = 0; i < PAGE_SIZE; i++) {
        if (search->is_read->data[page->numbers[i]])
            continue;
        bytes[i] = FILLER;
        is_listed[i / WORD] |= page->filled == search->step->after.index;
    }

    unsigned start = tape->len;
    g_byte_array_append(tape, event, sizeof(struct page_event));
    for (unsigned first = 0, end; first < PAGE_SIZE / WORD; first = end + 1) {
        for (end = first; is_listed[end];)
            end++;
        struct word_run run = {(uint16_t)(first * WORD), (uint16_t)((end - first) * WORD)};
        g_byte_array_append(tape, (const uint8_t *)&run, run.size ? sizeof run : 0);
        g_byte_array_append(tape, bytes + run.offset, run.size);
    }
    ((struct page_event *)(tape->data + start))->size =
        (uint16_t)(tape->len - start - sizeof(struct page_event));
}

static void copy_events(const struct search *search, GByteArray *tape)
{
    FOR_EACH_EVENT (event, search->step)
        if (is_page(*event) && page_of(search, event_word(event)))
            copy_page_event(search, event, tape);
        else
            g_byte_array_append(tape, event, (unsigned)(event_after(event) - event));
}

/* A library's pages come after the instruction that called it. A kernel's come before their use. */
static void follow_step(struct search *search)
{
    const struct step *step = search->step;
    bool is_process = !is_kernel(search->recording);
    search->stamp = step->after.index;
    if (is_process && !step->after.index)
        add_environment(search);
    else if (is_process && search->count)
        follow_instruction(search);
    if (step->passage.has_pages) {
        if (step->after.index && search->count)
            follow_changes(search);
        follow_input(search);
        if (is_process && search->count)
            visit_runs(search, false, find_echoes);
        if (is_process && search->count && skips_a_field(search->recording, step))
            visit_runs(search, false, find_skipped);
    }
    if (search->result && step->after.index <= search->result->steps)
        copy_events(search, search->result->tape);
    if (!is_process && step->after.index && search->count)
        follow_instruction(search);
}

static void go_round(const struct recording *recording, uint32_t steps, GByteArray *is_read,
                     struct withholding *result)
{
    g_autoptr(GHashTable) pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree uint8_t *echoes = g_malloc0((1u << ECHO_BITS) / 8);
    struct step step;
    step_read_start(&step, recording);
    struct search search = {recording, &step, pages, is_read, .echoes = echoes, .result = result};
    for (follow_step(&search); step.after.index < steps; follow_step(&search))
        step_read(&step, recording);
}

static int compare_stamps(const void *one, const void *other)
{
    uint32_t first = ((const struct withheld *)one)->stamp;
    uint32_t second = ((const struct withheld *)other)->stamp;
    return (first > second) - (first < second);
}

bool excerpt_without_secrets(struct recording *recording, uint32_t steps,
                             void (*write)(const char *bytes, size_t size))
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct withheld));
    g_autoptr(GByteArray) tape = g_byte_array_new();
    g_autoptr(GByteArray) is_read = g_byte_array_append(g_byte_array_new(), &(uint8_t){true}, 1);
    /* A page also tells of the findings that lie behind its last step. */
    uint32_t last = recording->findings.count ? recording->steps : steps;
    go_round(recording, last, is_read, NULL);
    if (is_read->len > 1)
        go_round(recording, last, is_read, &(struct withholding){ranges, tape, steps});
    g_array_sort(ranges, compare_stamps);
    size_t size = ranges->len * sizeof(struct withheld);
    uint8_t *kept = arena_take(&recording->arena, size);
    if (!kept)
        return false;
    recording->parcel.parts[PART_WITHHELD] =
        (struct bytes){size ? memcpy(kept, ranges->data, size) : kept, size};
    return recording_excerpt(recording, steps, (struct bytes){tape->data, tape->len}, write);
}
