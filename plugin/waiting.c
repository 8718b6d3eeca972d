#include "plugin/waiting.h"

#include "plugin/cpu.h"
#include "plugin/devices.h"
#include "plugin/host.h"
#include "plugin/steps.h"

#define VISITS        (1u << 14)
#define FAMILIAR_BITS (1u << 22)
#define LONG_FILL     256u /* rounds of a rep that are no part of a wait */
#define DELAY_PORT    0x80
#define LONGEST_NAP   200000    /* nanoseconds: the RTC announces an update for just longer */
#define NAP_SHARE     16        /* of the time that it has waited */
#define LONG_BUSY     100000000 /* nanoseconds without a wait; */
#define BUSY_TYPING   1000000   /* from then on, so many between two strokes */
#define NS_PER_MS     1000000

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    return hash ^ hash >> 32;
}

/* The quiet time runs from the latest news: something printed or typed, or a value that code
 * outside handlers has not had before. */
static struct {
    struct qemu_timer timer;
    bool has_moved_on; /* by such a value, since the latest wait */
    bool has_news, is_over, is_asleep, is_in_handler;
    unsigned familiar_count;
} quiet = {.has_news = true};
static uint8_t familiar[FAMILIAR_BITS / 8]; /* a bit for the hash of each such value */

static void note_value(uint64_t hash)
{
    uint8_t *byte = &familiar[hash % FAMILIAR_BITS / 8], bit = 1u << hash % 8;
    if (quiet.is_in_handler || *byte & bit)
        return;
    if (++quiet.familiar_count % (FAMILIAR_BITS / 64) == 0)
        memset(familiar, 0, sizeof familiar);
    *byte |= bit;
    quiet.has_news = quiet.has_moved_on = true;
}

static void end_quiet_time(G_GNUC_UNUSED void *data)
{
    quiet.is_over = true;
    if (quiet.is_asleep)
        host_finish(ENDED_BY_QUIET, 0);
}

/* States are compared by their hashes, wherever the pc has gone backward. */
static uint64_t *stored;     /* each word of memory as it was after the latest store to it */
static uint64_t memory_hash; /* follows those; changes for good with all that they do not show */
static struct {
    uint64_t state, number;
} visits[VISITS];
static uint64_t visit_count;
static word_t last_pc;
static bool is_filling;

static struct {
    uint64_t state, number; /* of the visit that began it; 0 without a lap */
    bool is_stepped;
    bool polls, had_interrupts;
    int64_t polls_since; /* 0 before its first rest */
    bool wants_sleep;    /* as soon as interrupts are enabled */
} lap;

static void forget_states(void)
{
    memory_hash++;
    memset(&lap, 0, sizeof lap);
}

static struct qemu_timer nap_timer, busy_timer;

static void type_for_busy(G_GNUC_UNUSED void *data)
{
    if (quiet.is_asleep || !devices_have_input())
        return;
    if (devices_type(cpu_has_interrupts())) {
        quiet.has_news = true;
        forget_states();
    }
    timer_mod_ns(&busy_timer, qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + BUSY_TYPING);
}

void waiting_watch(void)
{
    if (devices_have_input())
        timer_mod_ns(&busy_timer, qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + LONG_BUSY);
}

static void end_nap(G_GNUC_UNUSED void *data)
{
}

static void nap(struct qemu_cpu *handle, G_GNUC_UNUSED void *data)
{
    int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    timer_mod_ns(&nap_timer, now + MIN((now - lap.polls_since) / NAP_SHARE, LONGEST_NAP));
    icount_start_warp_timer();
    cpu_resume(handle);
}

bool waiting_open(void)
{
    timer_init_full(&busy_timer, NULL, QEMU_CLOCK_VIRTUAL, 1, 0, type_for_busy, NULL);
    timer_init_full(&nap_timer, NULL, QEMU_CLOCK_VIRTUAL, 1, 0, end_nap, NULL);
    timer_init_full(&quiet.timer, NULL, QEMU_CLOCK_VIRTUAL, 1, 0, end_quiet_time, NULL);
    return (stored = g_try_malloc0(memory_size));
}

enum wait { IN_HLT, FOR_INTERRUPT, FOR_INPUT, FOR_DEVICE, FOR_DEVICE_OR_INTERRUPT };

static void rest(struct qemu_cpu *handle, void *data)
{
    enum wait wait = GPOINTER_TO_UINT(data);
    if (quiet.has_moved_on)
        devices_take_back();
    quiet.has_moved_on = false;
    bool has_typed = devices_type(wait != FOR_INPUT && wait != FOR_DEVICE);
    int64_t now = lap.polls_since = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    if (has_typed || quiet.has_news) {
        quiet.has_news = quiet.is_over = false;
        timer_mod_ns(&quiet.timer, now + (int64_t)settings.quiet_ms * NS_PER_MS);
    }
    waiting_watch();
    if (has_typed) {
        forget_states();
        return;
    }
    if (wait == FOR_INPUT || quiet.is_over)
        host_finish(wait == FOR_INPUT ? ENDED_BY_HALT : ENDED_BY_QUIET, 0);
    quiet.is_asleep = wait == IN_HLT || wait == FOR_INTERRUPT;
    if (wait == FOR_INTERRUPT)
        cpu_interrupt(handle, QEMU_INTERRUPT_HALT);
}

static void begin_wait(enum wait wait)
{
    quiet.is_in_handler = false;
    async_run_on_cpu(qemu_get_cpu(0), rest, GUINT_TO_POINTER(wait));
    if (wait == IN_HLT)
        return;
    last_pc = 0; /* coming up again is no lap */
    cpu_loop_exit_noexc(qemu_get_cpu(0));
}

static void end_lap(void)
{
    bool polls = lap.polls, had_interrupts = lap.had_interrupts;
    steps_rewind();
    steps_mark();
    lap.number = visit_count;
    lap.polls = lap.had_interrupts = false;
    lap.wants_sleep = !polls && had_interrupts;
    if (!polls && !had_interrupts)
        begin_wait(FOR_INPUT);
    if (polls && lap.polls_since && !quiet.is_over) {
        cpu_stop_current();
        async_run_on_cpu(qemu_get_cpu(0), nap, NULL);
    } else if (polls) {
        begin_wait(had_interrupts ? FOR_DEVICE_OR_INTERRUPT : FOR_DEVICE);
    }
}

static void visit_state(void)
{
    uint64_t registers = mix(cpu->pc, cpu_flags());
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        registers = mix(registers, cpu->general[i]);
    note_value(registers);
    uint64_t state = mix(registers, memory_hash);
    __auto_type visit = &visits[state % VISITS];
    bool is_repeated = visit->state == state;
    bool is_other_loop = visit->number > lap.number;
    visit->state = state;
    visit->number = ++visit_count;
    bool is_stepped = steps_are_recorded(); /* only there can steps be taken back */
    if (lap.number && state == lap.state) {
        end_lap();
    } else if (is_repeated && (is_other_loop || (is_stepped && !lap.is_stepped))) {
        lap = (__typeof__(lap)){.state = state, .number = visit_count, .is_stepped = is_stepped};
        steps_mark();
    }
}

void waiting_before(struct sort sort)
{
    bool went_back = cpu->pc <= last_pc && sort.kind != KIND_REPEAT;
    last_pc = cpu->pc;
    quiet.is_asleep = false;
    if (went_back && !lap.wants_sleep)
        visit_state();
    bool can_wake = cpu_has_interrupts() && !(cpu->mode & MODE_IN_SHADOW);
    lap.had_interrupts |= can_wake;
    if (lap.wants_sleep && can_wake)
        begin_wait(FOR_INTERRUPT);

    is_filling = sort.kind == KIND_REPEAT && cpu->general[REG_CX] > LONG_FILL;
    quiet.has_news |= is_filling && !quiet.is_in_handler;
    if (is_filling || sort.kind == KIND_FLOATING)
        forget_states();
    if (sort.kind == KIND_IN)
        lap.polls |= devices_read(sort_port(sort));
    lap.polls |=
        sort.kind == KIND_CLOCK || (sort.kind == KIND_OUT && sort_port(sort) != DELAY_PORT);
    quiet.is_in_handler &= sort.kind != KIND_IRET;
    if (sort.kind == KIND_HALT && cpu_ring() == 0) {
        if (!cpu_has_interrupts())
            host_finish(ENDED_BY_HALT, 0);
        begin_wait(IN_HLT);
    }
}

void waiting_note_store(uint32_t physical, unsigned size)
{
    if (is_filling)
        return;
    for (uint32_t word = physical / 8; word * 8 < physical + size; word++) {
        uint64_t now, address = mix(0, word);
        memcpy(&now, memory_at(word * 8), sizeof now);
        memory_hash += mix(address, now) - mix(address, stored[word]);
        stored[word] = now;
    }
    uint64_t value = 0;
    memcpy(&value, memory_at(physical), MIN(size, sizeof value));
    note_value(mix(mix(0, physical), value));
}

void waiting_note_load(word_t linear)
{
    lap.polls |= lap.number && memory_may_change(linear);
}

void waiting_note_device(void)
{
    lap.polls = true;
}

void waiting_note_interrupt(bool is_by_device)
{
    quiet.is_in_handler |= is_by_device;
    forget_states();
}

void waiting_note_printing(bool is_on_screen)
{
    quiet.has_news = true;
    if (!is_on_screen)
        forget_states();
}
